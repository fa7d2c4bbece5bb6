//! Links a C workload, whose `main` is the entry point.
#![no_main]

#[cfg(feature = "sqlite")]
use libsqlite3_sys as _;
