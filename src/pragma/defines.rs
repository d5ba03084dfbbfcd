//! The macros given to the filter with `-D`, for use in pragma arguments.

/// `NAME` or `NAME=VALUE`
#[derive(Clone, Debug)]
pub struct Define {
    name: String,
    value: String,
}

#[derive(Clone, Debug, Default)]
pub struct Defines(pub Vec<Define>);

impl std::str::FromStr for Define {
    type Err = String;

    fn from_str(option: &str) -> Result<Define, String> {
        let (name, value) = option.split_once('=').unwrap_or((option, "1"));
        let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|each| each.is_alphanumeric() || matches!(each, '_' | '$'));
        if !is_name {
            return Err(format!("`{name}` is not a macro's name; write NAME or NAME=VALUE"));
        }
        Ok(Define { name: name.into(), value: value.into() })
    }
}

impl Defines {
    /// As with a compiler, the last definition wins.
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().rfind(|define| define.name == name).map(|define| define.value.as_bytes())
    }
}

impl std::fmt::Display for Define {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}
