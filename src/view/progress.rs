//! Live progress on a terminal's standard error, and warnings anywhere.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use super::style::safe;
use crate::host::{Event, locked};

#[derive(Default)]
struct Display {
    /// The stretches of work that have begun, of which only the last is shown.
    stretches: Vec<(String, Option<usize>)>,
    bar: Option<ProgressBar>,
    warned: HashSet<String>,
}

pub fn listener() -> Box<dyn Fn(Event) + Send + Sync> {
    let (display, is_live) = (Mutex::new(Display::default()), std::io::stderr().is_terminal());
    Box::new(move |event| {
        if is_live || matches!(event, Event::Warning(_)) {
            locked(&display).show(event);
        }
    })
}

impl Display {
    fn show(&mut self, event: Event) {
        match (event, &self.bar) {
            (Event::Began(what, steps), _) => {
                self.stretches.push((what, steps));
                self.restart();
            }
            (Event::Ended, _) => {
                self.stretches.pop();
                self.restart();
            }
            (Event::Advanced(steps), Some(bar)) => bar.inc(steps as u64),
            (Event::Status(status), Some(bar)) => bar.set_message(safe(&status)),
            (Event::Warning(message), bar) if self.warned.insert(message.clone()) => match bar {
                Some(bar) => bar.suspend(|| super::warn(&message)),
                None => super::warn(&message),
            },
            _ => {}
        }
    }

    fn restart(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
        let Some((what, steps)) = self.stretches.last() else { return };
        let template = if steps.is_some() {
            "{prefix} {bar:24} {pos}/{len}{left}  {wide_msg}"
        } else {
            "{spinner} {prefix}  {wide_msg}"
        };
        let bar = ProgressBar::new(steps.unwrap_or(0) as u64).with_prefix(safe(what));
        let time_left = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            if state.pos() > 0 {
                let _ = write!(text, ", {:#} left", HumanDuration(state.eta()));
            }
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar())
                .with_key("left", time_left),
        );
        bar.enable_steady_tick(Duration::from_millis(100));
        self.bar = Some(bar);
    }
}
