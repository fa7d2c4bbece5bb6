//! The generator's calls, and the functions that they call.

use super::memory::Address;
use super::values::I32;
use super::{Builder, pick};

/// The defined callees have no attributes, so what they do must be derived.
pub const CALLEES: &str = include_str!("callees.ll");

/// A callee that names more globals than a summary lists.
pub fn census() -> String {
    let globals: String = (0..65).map(|index| format!("@tally{index} = global i8 0\n")).collect();
    let loads: String = (0..65).map(|index| format!("  %t{index} = load i8, ptr @tally{index}, align 1\n")).collect();
    format!("\n{globals}\ndefine i32 @census() {{\n{loads}  ret i32 0\n}}\n")
}

/// `ADDRESS` and `NUMBER` stand for operands.
pub const CALLS: &[&str] = &[
    "@peek(ptr ADDRESS)",
    "@bump(ptr ADDRESS)",
    "@stash(ptr ADDRESS)",
    "@count(i32 NUMBER)",
    "@descend(ptr ADDRESS, i32 NUMBER)",
    "@relay(i32 NUMBER)",
    "@glance()",
    "@follow()",
    "@either(ptr ADDRESS, i32 NUMBER)",
    "@ping(ptr ADDRESS, i32 NUMBER)",
    "@triangle(i32 NUMBER)",
    "@lend(ptr ADDRESS)",
    "@spoil_copy(ptr byval(i8) ADDRESS)",
    "@report(i32 NUMBER)",
    "@release()",
    "@transfer(ptr @h, ptr ADDRESS)",
    "@signal(ptr ADDRESS)",
    "@spin(i32 NUMBER)",
    "@dormant(ptr ADDRESS, i32 NUMBER) memory(readwrite, argmem: none)",
    "@census()",
    "@rethrow(i32 NUMBER)",
    "@untouched()",
    "@not_the_builtin()",
    "@replaceable(ptr ADDRESS)",
    "@anything()",
    "@anything()",
    "@anything() nounwind willreturn",
    "@anything_with(ptr ADDRESS)",
    "@returns(ptr ADDRESS)",
    "@may_throw(i32 NUMBER)",
    "@may_hang(i32 NUMBER)",
    "@pure(i32 NUMBER)",
    "@speculatable(i32 NUMBER)",
    "@logs(i32 NUMBER)",
    "@logs(i32 NUMBER) nounwind",
    "@logs_quietly(i32 NUMBER)",
    "@reads_all()",
    "@reads_or_throws()",
    "@writes_all()",
    "@reads(ptr ADDRESS)",
    "@edits(ptr ADDRESS)",
    "@edits_or_throws(ptr ADDRESS)",
    "@borrows(ptr ADDRESS)",
    "@keeps_to_read(ptr ADDRESS)",
    "@reads_and_keeps(ptr ADDRESS)",
    "@compares(ptr ADDRESS)",
    "@takes_copy(ptr byval(i8) ADDRESS)",
    "@pure(i32 NUMBER) [ \"deopt\"() ]",
    "@pure(i32 NUMBER) [ \"kcfi\"(i32 0) ]",
];

impl Builder {
    fn callee_and_arguments(&mut self) -> String {
        let mut call = CALLS[pick(&mut self.random, &self.callees)].to_owned();
        if call.contains("ADDRESS") {
            let address = if self.chance(50) { self.address(true) } else { self.place(true).address };
            call = call.replace("ADDRESS", &address.name);
        }
        if call.contains("NUMBER") {
            call = call.replace("NUMBER", &self.varying());
        }
        call
    }

    pub(super) fn call(&mut self) {
        let call = self.callee_and_arguments();
        let result = self.define(format!("call i32 {call}"));
        if self.chance(60) {
            self.observe(result, I32);
        }
    }

    /// Goes on with an address that a callee has given back.
    pub(super) fn pass_address_through_call(&mut self) {
        let (address, callee) = (self.some_address(), self.pick(&["@same", "@same_again"]));
        let name = self.define(format!("call ptr {callee}(ptr {})", address.name));
        self.use_address(Address { name, ..address });
    }

    pub(super) fn rare_call(&mut self) {
        let (condition, call) = (self.condition(), self.pick(&[Self::call, Self::call, Self::invoke]));
        self.only_if(&condition, call);
    }

    /// An `invoke` leads straight to a phi of addresses, and its result may be one of them.
    pub(super) fn invoke_before_phi(&mut self) {
        self.has_invoke = true;
        let [calling, handler, join] = ["calling", "handler", "join"].map(|stem| self.fresh(stem));
        let (condition, first, mut second) = (self.condition(), self.some_address(), self.some_address());
        let (number, before) = (self.varying(), self.block.clone());
        self.line(format!("br i1 {condition}, label %{calling}, label %{join}"));
        self.start_block(&calling);
        let name = self.define(format!("invoke ptr @find(i32 {number}) to label %{join} unwind label %{handler}"));
        if self.chance(50) {
            second = Address { name, room: 32, align: 16, writable: true, object: None };
        }
        self.start_block(&handler);
        let exception = self.define("landingpad { ptr, i32 } cleanup");
        self.line(format!("resume {{ ptr, i32 }} {exception}"));
        self.start_block(&join);
        let name = self.define(format!("phi ptr [ {}, %{before} ], [ {}, %{calling} ]", first.name, second.name));
        let merged = first.either(&second, name);
        let field = self.inside(&merged, 1);
        self.use_address(field);
    }

    /// Its handler resumes, returns, leaves the loop, or goes on.
    pub(super) fn invoke(&mut self) {
        self.has_invoke = true;
        let [normal, handler, join] = ["normal", "handler", "join"].map(|stem| self.fresh(stem));
        let call = self.callee_and_arguments();
        let result = self.define(format!("invoke i32 {call} to label %{normal} unwind label %{handler}"));
        self.start_block(&handler);
        self.nested(|this| {
            let exception = this.define("landingpad { ptr, i32 } cleanup");
            this.load();
            match (this.random.u32(..4), this.loops.last()) {
                (0, _) => this.line(format!("resume {{ ptr, i32 }} {exception}")),
                (1, _) => this.finish(),
                (2, Some(innermost)) => this.line(format!("br label %{}", innermost.exit)),
                _ => this.line(format!("br label %{join}")),
            }
        });
        self.start_block(&normal);
        self.nested(|this| this.observe(result, I32));
        self.line(format!("br label %{join}"));
        self.start_block(&join);
    }
}
