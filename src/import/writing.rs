//! The files of an imported problem.

use toml::Value;

use super::Imported;
use crate::package;
use crate::units::{Bytes, Time};
use crate::workspace::scaffold::Files;

impl Imported {
    pub fn files(&self) -> Files {
        let statement = format!("# {}\n\n{}", self.title, self.statement);
        let mut made = vec![(package::NATIVE_FILE.into(), self.settings()), ("statement.md".into(), statement)];
        made.extend(self.translations.iter().map(|(code, text)| (format!("statement.{code}.md"), text.clone())));
        for ((input, answer), number) in self.samples.iter().zip(1..) {
            let named =
                |(extension, text): (&str, &String)| (format!("tests/sample/{number}.{extension}"), text.clone());
            made.extend([("in", input), ("out", answer)].map(named));
        }
        let whole_lines =
            |text: String| text.replace("\r\n", "\n") + if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        made.into_iter().map(|(path, text): (String, String)| (path.into(), whole_lines(text).into_bytes())).collect()
    }

    fn settings(&self) -> String {
        let keys = [
            ("format", Some(1.into())),
            ("title", Some(self.title.clone().into())),
            ("aliases", self.number.clone().map(|number| vec![number].into())),
            ("url", self.url.clone().map(Value::from)),
            ("contest", self.contest().map(Value::from)),
            ("letter", self.contest().and(self.letter.clone()).map(Value::from)),
            ("basis", Some("samples".into())),
            ("pasted", self.is_pasted.then_some(true.into())),
            ("warning", self.warning().map(Value::from)),
            ("time_limit", self.time_limit.map(time)),
            ("memory_limit", self.memory_limit.map(memory)),
            // Such a sample's answer has lost its line breaks too.
            ("compare", (!self.flattened.is_empty()).then(|| "tokens".into())),
            ("tolerance", self.tolerance.map(Value::from)),
            ("input_file", self.input_file.clone().map(Value::from)),
            ("output_file", self.output_file.clone().map(Value::from)),
        ];
        let mut text: String = pairs(keys).map(|pair| pair + "\n").collect();
        if !self.language_limits.is_empty() {
            text += "\n[languages]\n";
        }
        for (language, own) in &self.language_limits {
            let keys = [("time_limit", own.time.map(Time).map(time)), ("memory_limit", own.memory.map(memory))];
            text += &format!("{language} = {{ {} }}\n", Vec::from_iter(pairs(keys)).join(", "));
        }
        for (points, name) in self.subtask_points.iter().zip(1..) {
            text += &format!("\n[[subtask]]\nname = \"{name}\"\npoints = {points}\n");
            text += &format!("tests = [] # [\"{name}/*\"], once there are tests in tests/{name}/\n");
        }
        text
    }

    /// The contest in which it has its letter.
    pub fn contest(&self) -> Option<&str> {
        self.letter.as_ref().and(self.group.as_deref())
    }
}

fn pairs<const N: usize>(keys: [(&str, Option<Value>); N]) -> impl Iterator<Item = String> {
    keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}", value?)))
}

fn time(time: Time) -> Value {
    format!("{}ms", time.0.as_millis().max(1)).into()
}

fn memory(memory: Bytes) -> Value {
    format!("{}MB", memory.mib().max(1)).into()
}
