use std::env;

fn main() {
    // `judge init` and `judge new` embed these folders, and cargo cannot see that by itself.
    for folder in ["problems", "solutions", "skeleton"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // At a fixed address the binary needs no relocations. They are most of what it costs to start the judge and each keeper,
    // and the pages that they change would be copied in every fork.
    let is = |name: &str, value: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).is_ok_and(|own| own == value);
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("OS", "linux") && is("ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
