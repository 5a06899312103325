//! What the commands do. Each workflow takes plain settings, and returns plain data for a view to show.

pub mod add;
mod answer_check;
pub mod debugger;
pub mod doctor;
mod explain;
pub mod export;
mod formats;
pub mod generate;
mod generators;
pub mod grade;
pub mod history;
pub mod import;
mod made_tests;
mod missing_tests;
pub mod overrides;
pub mod prepare;
pub mod recent;
pub mod regen;
pub mod run;
pub mod selection;
pub mod show;
pub mod stress;
mod time_limit;
pub mod trial;
pub mod trusted;
mod validate;
pub mod verify;
