//! The keys that some version of the format has. Any other is likely a slip that changes the judging.

pub const PROBLEM: &str = "problem_format_version type name uuid version credits author source source_url license \
    rights_owner embargo_until limits keywords languages allow_file_writing constants validation validator_flags \
    grading scoring libraries";

pub const LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin time_resolution memory output \
    code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

/// The limits that the format has and the judge does not enforce.
pub const UNENFORCED_LIMITS: [&str; 4] = ["code", "compilation_time", "compilation_memory", "validation_output"];

/// Drafts of the new format kept the legacy file, and gave it the last five.
pub const LEGACY_GROUP: &str = "on_reject grading grader_flags input_validator_flags output_validator_flags \
    accept_score reject_score range scoring args input_validator_args output_validator_args full_feedback";

pub const GROUP: &str = "max_score score_aggregation static_validation_score require_pass args input_validator_args \
    static_validator_args output_validator_args input_visualizer_args output_visualizer_args full_feedback hint \
    description input_validator_flags output_validator_flags scoring";

/// The keys of `GROUP` that only `secret` and the groups right below it can have.
pub const SCORING: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

pub const CASE: &str = "args input_validator_args output_validator_args input_visualizer_args output_visualizer_args \
    full_feedback hint description";
