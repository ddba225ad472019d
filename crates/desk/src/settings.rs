use serde::Deserialize;
use turnlight_analysis::shade::Column;
use turnlight_analysis::{Language, Policy};

/// How a host wants its chats judged and shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Its threshold and rules.
    pub policy: Policy,
    /// The language of the view and the note.
    pub language: Language,
    /// The columns to show, of those that the model gives.
    pub columns: Vec<Column>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { policy: Policy::default(), language: Language::ENGLISH, columns: Column::ALL.into() }
    }
}

#[derive(Deserialize)]
struct Attributes {
    threshold: Option<String>,
    rules: Option<String>,
    lang: Option<String>,
    columns: Option<String>,
}

impl Settings {
    /// Reads a JSON object that holds the text of each of the element's attributes.
    pub fn parse(json: &str) -> Result<Self, String> {
        Self::of_attributes(json).map_err(|why| format!("The settings cannot be used: {why}"))
    }

    fn of_attributes(json: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let Attributes { threshold, rules, lang, columns } = serde_json::from_str(json)?;
        // A template writes an empty attribute where it has no value.
        let [threshold, rules] =
            [threshold, rules].map(|text| text.filter(|it| !it.trim().is_empty()));
        let threshold = threshold.as_deref().map(Policy::parse_threshold).transpose()?;
        Ok(Self {
            policy: Policy::new(threshold, rules.as_deref())?,
            language: Language::of_tag(&lang.unwrap_or_default()),
            columns: columns.map_or(Ok(Column::ALL.into()), |names| parse_columns(&names))?,
        })
    }
}

fn parse_columns(names: &str) -> Result<Vec<Column>, String> {
    let column = |name: &str| {
        let column = Column::ALL.into_iter().find(|column| column.key() == name);
        column.ok_or_else(|| format!("the columns are attention, switch and cause, not {name:?}"))
    };
    let names = names.split(|letter: char| letter == ',' || letter.is_whitespace());
    names.filter(|&name| !name.is_empty() && name != "none").map(column).collect()
}
