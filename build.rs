//! `judge init` and `judge new` embed these folders, and cargo cannot see that by itself.

fn main() {
    for folder in ["problems", "solutions", "skeleton"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
