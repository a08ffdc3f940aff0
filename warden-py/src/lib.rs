//! The native half of the Python package. Values cross as the core's JSON, which `python/` writes and reads.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use serde::Serialize;
use warden_core::{Format, Request};

pyo3::import_exception!(warden._errors, WardenError);
pyo3::import_exception!(warden._errors, PolicyError);
pyo3::import_exception!(warden._errors, RequestError);

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::Guard;
}

#[pyclass(frozen, module = "warden._native")]
struct Guard {
    core: warden_core::Guard,
}

#[pymethods]
impl Guard {
    #[new]
    fn new(env: Option<HashMap<String, String>>, policy: Option<&str>) -> PyResult<Self> {
        let mut core = env.map_or_else(warden_core::Guard::new, |env| {
            warden_core::Guard::with_environment(env.into_iter().collect())
        });
        if let Some(policy) = policy {
            core = core.with_policy(policy).map_err(|error| PolicyError::new_err(error.to_string()))?;
        }
        Ok(Guard { core })
    }

    fn judge(&self, py: Python, request: &str) -> PyResult<String> {
        py.detach(|| to_json(&self.core.judge(&parse_request(request)?)))
    }

    fn admit(&self, py: Python, request: &str) -> PyResult<String> {
        py.detach(|| to_json(&self.core.admit(&parse_request(request)?)))
    }

    fn explain(&self, py: Python, request: &str) -> PyResult<String> {
        py.detach(|| to_json(&self.core.explain(&parse_request(request)?)))
    }

    fn judge_event(&self, py: Python, event: &[u8], format: Option<&str>) -> PyResult<String> {
        py.detach(|| to_json(&self.core.judge_event(event, parse_format(format)?)))
    }

    fn answer(&self, py: Python, event: &[u8], format: Option<&str>) -> PyResult<String> {
        py.detach(|| to_json(&self.core.answer(event, parse_format(format)?)))
    }

    fn policy(&self, py: Python, folder: PathBuf) -> PyResult<String> {
        Request::command("").cwd(&folder).in_existing_folder()?;
        py.detach(|| to_json(&self.core.policy(folder)))
    }
}

fn parse_request(json: &str) -> PyResult<Request> {
    Ok(Request::from_json(json).map_err(bad_request)?.in_existing_folder()?)
}

fn parse_format(name: Option<&str>) -> PyResult<Format> {
    name.map_or(Ok(Format::default()), |name| name.parse().map_err(bad_request))
}

fn bad_request(error: impl ToString) -> PyErr {
    RequestError::new_err(error.to_string())
}

fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| WardenError::new_err(error.to_string()))
}
