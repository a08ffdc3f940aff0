//! Cmdlets that pick, order, convert and show the objects in a pipeline.

use super::{Cmdlet, Invocation, Object};
use crate::plan::Walker;
use crate::plan::powershell::object::as_lines;
use crate::plan::site::Site;
use crate::programs::Status;
use crate::secrets::files::Line;

pub static CMDLETS: &[Cmdlet] = &[
    Cmdlet {
        names: "foreach-object foreach %",
        parameters: "inputobject= begin= process= end= membername= args|argumentlist= parallel= throttlelimit= timeoutseconds= asjob",
        positional: "blocks*",
        run: for_each,
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "where-object where ?",
        parameters: "inputobject= filterscript= property= value= ieq|eq ine|ne gt ge lt le ilike|like notlike imatch|match \
                     notmatch contains notcontains in notin is isnot not ceq cne clike cnotlike cmatch cnotmatch",
        positional: "property value",
        run: filter,
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "select-object select",
        parameters: "inputobject= property= excludeproperty= expandproperty= unique caseinsensitive last= first= skip= skiplast= wait index=",
        positional: "property",
        run: select,
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "sort-object sort get-unique gu",
        parameters: "stable descending unique top= bottom= inputobject= property= culture= casesensitive",
        positional: "property",
        run: sort,
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "write-output echo write",
        parameters: "inputobject= noenumerate",
        positional: "inputobject*",
        run: |walker, invocation| walker.give(invocation, Object::List(invocation.or_piped("inputobject").into())),
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "write-host out-host oh write-warning write-error write-information write-verbose write-debug out-default",
        parameters: "msg|message|object= nonewline separator= foregroundcolor= backgroundcolor=",
        positional: "object*",
        run: |walker, invocation| {
            walker.show(&Site::at(invocation.span), &as_lines(&invocation.or_piped("object")));
            Status::Succeeds
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "out-null start-sleep sleep clear-host cls clear set-strictmode write-progress",
        positional: "rest*",
        run: |walker, invocation| {
            walker.look_at_blocks(invocation.get("rest"));
            Status::Succeeds
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "out-string",
        parameters: "stream width= nonewline inputobject=",
        run: |walker, invocation| walker.give(invocation, as_lines(&invocation.or_piped("inputobject")).into()),
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "format-table ft format-list fl format-wide fw",
        parameters: "property= autosize wrap hidetableheaders groupby= force",
        positional: "property",
        run: |walker, invocation| {
            let shown = walker.projected(invocation.or_piped("inputobject"), invocation.get("property"));
            walker.give(invocation, walker.derived(&Object::List(shown.into())))
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "convertto-json convertfrom-json convertto-csv convertfrom-csv convertfrom-stringdata group-object group \
                compare-object compare diff join-string",
        positional: "rest*",
        run: |walker, invocation| {
            walker.look_at_blocks(invocation.get("rest"));
            let all =
                [invocation.input.clone().unwrap_or_default(), invocation.get("rest").into_iter().cloned().collect()];
            walker.give(invocation, walker.derived(&Object::List(all.concat().into())))
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        // What these give holds no file's text.
        names: "measure-object measure get-member gm get-process gps ps get-filehash get-random get-psdrive \
                get-service get-nettcpconnection get-host get-module get-executionpolicy get-acl get-job",
        positional: "rest*",
        run: |walker, invocation| {
            walker.look_at_blocks(invocation.get("rest"));
            walker.give(invocation, Object::unknown())
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "get-command gcm",
        parameters: "name=",
        positional: "name rest*",
        run: |walker, invocation| {
            let name = invocation.text("name").filter(|name| !name.contains("*") && !name.contains(" "));
            walker.give(invocation, name.map_or_else(Object::unknown, Object::Command))
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "get-date",
        positional: "rest*",
        run: |walker, invocation| {
            let now = crate::plan::powershell::members::seconds(std::time::SystemTime::now());
            walker.give(invocation, if invocation.get("rest").is_some() { now.text().into() } else { now })
        },
        ..Cmdlet::USUAL
    },
    Cmdlet {
        names: "new-guid",
        run: |walker, invocation| {
            let name = walker.fresh_name();
            walker.give(invocation, name.into())
        },
        ..Cmdlet::USUAL
    },
];

impl Walker<'_> {
    /// Walks the blocks in a parameter once, for what they do. Gives what they give.
    fn look_at_blocks_with(&mut self, given: &Object, item: &Object) -> Vec<Object> {
        match given {
            Object::Block(..) => {
                self.with_item(item.clone(), |walker| walker.collect(|walker| walker.run_inline(given)).1)
            }
            Object::List(items) => items.iter().flat_map(|inner| self.look_at_blocks_with(inner, item)).collect(),
            Object::Table(entries) => {
                entries.iter().flat_map(|entry| self.look_at_blocks_with(&entry.1, item)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn look_at_blocks(&mut self, given: Option<&Object>) {
        given.iter().for_each(|given| drop(self.look_at_blocks_with(given, &Object::unknown())));
    }

    /// The items with only these properties. A file stays a file, since its path goes along.
    fn projected(&mut self, items: Vec<Object>, properties: Option<&Object>) -> Vec<Object> {
        let Some(properties) = properties else { return items };
        let sample = self.derived(&Object::List(items.as_slice().into()));
        let computed = self.look_at_blocks_with(properties, &sample);
        let names: Vec<_> = properties
            .unrolled()
            .iter()
            .filter(|name| matches!(name, Object::Text(_)))
            .map(|name| name.text().to_lowercase())
            .collect();
        let narrowed = |item: Object| match item {
            Object::Table(entries) => {
                let is_wanted = |key: &str| names.iter().any(|name| crate::pattern::matches(&name.widened(), key));
                Object::Table(entries.iter().filter(|entry| is_wanted(&entry.0)).cloned().collect())
            }
            item => item,
        };
        let telling = computed.into_iter().filter(|object| !self.state.world.files_behind(&object.text()).is_empty());
        items.into_iter().map(narrowed).chain(telling).collect()
    }

    /// The items for which `block` holds, or may hold.
    pub(in crate::plan::powershell) fn filtered(&mut self, items: Vec<Object>, block: Object) -> Object {
        if matches!(items[..], [] | [Object::Pending(_)]) {
            self.passes(&block, Object::unknown());
        }
        self.staged(items, move |walker, items| walker.kept(items, |walker, item| walker.passes(&block, item.clone())))
    }

    fn kept(&mut self, items: Vec<Object>, test: impl Fn(&mut Self, &Object) -> Option<bool>) -> Vec<Object> {
        let mut kept = Vec::new();
        for item in items.iter().flat_map(Object::unrolled) {
            // What a program has listed is tested line by line.
            for item in self.listed_lines(item).unwrap_or_else(|item| vec![item]) {
                match if self.is_tiring() { None } else { test(self, &item) } {
                    Some(false) => {}
                    None if matches!(&item, Object::Text(text) if !self.state.world.files_behind(text).is_empty()) => {
                        // Of a file of secrets, each line is known and can be tested.
                        let world = self.state.world.clone();
                        let mut passes = |line: &&Line| test(self, &line.text.as_str().into()) != Some(false);
                        kept.push(
                            world
                                .filtered(&item.text(), |lines| lines.iter().filter(&mut passes).cloned().collect())
                                .into(),
                        )
                    }
                    _ => kept.push(item),
                }
            }
        }
        kept
    }
}

fn for_each(walker: &mut Walker, invocation: &Invocation) -> Status {
    let items: Vec<_> = invocation.or_piped("inputobject").iter().flat_map(Object::unrolled).collect();
    let given = |name: &str| invocation.get(name).map(Object::unrolled).unwrap_or_default();
    let mut blocks = [given("process"), given("parallel"), given("membername"), given("blocks")].concat();
    if let Some(Object::Text(name)) = blocks.first().filter(|name| name.is_known()) {
        let (name, items) = (name.to_lowercase(), Object::List(items.into()));
        let arguments = [blocks.get(1..).unwrap_or_default(), &given("argumentlist")].concat();
        let result = walker.member_or_method(&items, name.encoded(), &arguments, invocation.span);
        return walker.give(invocation, result);
    }
    // Of several blocks, the first runs before the items, and the third after them.
    let end = if blocks.len() > 2 { Vec::from_iter(blocks.pop()) } else { given("end") };
    let begin =
        if blocks.len() > 1 && invocation.get("begin").is_none() { vec![blocks.remove(0)] } else { given("begin") };
    begin.iter().for_each(|block| _ = walker.run_inline(block));
    let turn = move |walker: &mut Walker, item| {
        walker.with_item(item, |walker| blocks.iter().fold(Status::Likely, |_, block| walker.run_inline(block)))
    };
    // A block that only works out a value waits, with the listing, until that value is needed.
    let is_put_off = matches!(&items[..], [Object::Pending(pending)] if !pending.is_cheap() && walker.powershell.output.is_some() && {
        let outer = walker.powershell.output.take();
        let only_looks = walker.capture(|walker| walker.only_looks(pending.is_worth_reading(), &turn)).0;
        walker.powershell.output = outer;
        only_looks
    });
    let status = if is_put_off {
        let mapped =
            walker.staged(items, move |walker, items| walker.collect(|walker| walker.turns_over(items, &turn)).1);
        walker.give(invocation, mapped)
    } else {
        walker.turns_over(items, turn)
    };
    end.iter().for_each(|block| _ = walker.run_inline(block));
    status
}

fn filter(walker: &mut Walker, invocation: &Invocation) -> Status {
    let (items, span) = (invocation.or_piped("inputobject"), invocation.span);
    let kept = match invocation.get("filterscript").or(invocation.get("property")).cloned() {
        Some(block @ Object::Block(..)) => walker.filtered(items, block),
        Some(property) if property.is_known() => {
            let operator =
                invocation.names().find(|name| !crate::pattern::is_listed(name, "property value inputobject"));
            let (property, value) = (property.text().to_lowercase(), invocation.get("value").cloned());
            let test = move |walker: &mut Walker, item: &Object| {
                let own = walker.member(item, property.encoded());
                match (operator, value.clone()) {
                    (Some(operator), Some(value)) => walker.operate(operator, own, value, span).truth(),
                    (operator, _) => own.truth().map(|holds| holds != (operator == Some("not"))),
                }
            };
            walker.staged(items, move |walker, items| walker.kept(items, &test))
        }
        _ => {
            walker.unfollowed(span, "where-object");
            Object::List(items.into())
        }
    };
    walker.give(invocation, kept)
}

fn select(walker: &mut Walker, invocation: &Invocation) -> Status {
    let items = walker.projected(invocation.or_piped("inputobject"), invocation.get("property"));
    let [first, last, skip, skip_last] = ["first", "last", "skip", "skiplast"].map(|name| invocation.count(name));
    let is_cut = invocation.names().any(|name| crate::pattern::is_listed(name, "first last skip skiplast index"));
    let mut picked = Object::List(items.into());
    if is_cut {
        picked = walker.staged(picked.unrolled(), move |walker, mut items| {
            if !items.iter().all(Object::is_known) {
                // Unknown text may be any number of items, and some lines of a file are not the whole of it.
                let is_file = |item: &Object| {
                    !matches!(item, Object::Table(_)) && !walker.state.world.files_behind(&item.text()).is_empty()
                };
                return items
                    .iter()
                    .map(|item| if is_file(item) { walker.derived(item) } else { item.clone() })
                    .collect();
            }
            items.truncate(items.len().saturating_sub(skip_last.unwrap_or(0)));
            let start = last.map_or(skip.unwrap_or(0), |last| items.len().saturating_sub(last + skip.unwrap_or(0)));
            items.into_iter().skip(start).take(first.or(last).unwrap_or(usize::MAX)).collect()
        });
    }
    if let Some(name) = invocation.text("expandproperty") {
        let name = name.to_lowercase();
        picked = walker.staged(picked.unrolled(), move |walker, items| {
            items.iter().map(|item| walker.member(item, name.encoded())).collect()
        });
    }
    walker.give(invocation, picked)
}

fn sort(walker: &mut Walker, invocation: &Invocation) -> Status {
    walker.look_at_blocks(invocation.get("property"));
    let property = invocation.texts("property").first().map(|name| name.to_lowercase());
    let is_descending = invocation.has("descending");
    let sorted = walker.staged(invocation.or_piped("inputobject"), move |walker, mut items| {
        items.sort_by_cached_key(|item| {
            let key = property.as_ref().map_or_else(|| item.clone(), |name| walker.member(item, name.encoded()));
            (key.number(), key.text().to_lowercase())
        });
        if is_descending {
            items.reverse();
        }
        items
    });
    walker.give(invocation, sorted)
}
