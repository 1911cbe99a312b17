fn main() {
    // `include_dir!` cannot tell Cargo to watch for new files.
    println!("cargo::rerun-if-changed=../../examples/flows");
    println!("cargo::rerun-if-changed=../../examples/tables");
}
