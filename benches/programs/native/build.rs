//! Compiles the workload that the features choose, and for Lua the interpreter too.

fn main() {
    println!("cargo::rerun-if-changed=../workloads");
    let mut workload = cc::Build::new();
    #[cfg(feature = "sqlite")]
    workload.file("../workloads/sqlite.c").include(std::env::var("DEP_SQLITE3_INCLUDE").expect("SQLite is bundled"));
    #[cfg(feature = "lua")]
    let lua = lua_src::Build::new().build(lua_src::Lua54);
    #[cfg(feature = "lua")]
    workload.file("../workloads/lua.c").include(lua.include_dir());
    workload.compile("workload");
    #[cfg(feature = "lua")]
    lua.print_cargo_metadata();
}
