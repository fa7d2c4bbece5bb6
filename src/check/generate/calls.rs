//! The generator's calls, and the functions that they call.

use super::memory::Address;
use super::values::I32;
use super::{Builder, pick};

/// `ADDRESS` and `NUMBER` stand for operands.
const CALLS: &[&str] = &[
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
    "@inlined(ptr ADDRESS)",
    "@imported(ptr ADDRESS)",
    "@grouped(ptr ADDRESS)",
    "@tick()",
    "@poke()",
    "@sift(i32 NUMBER)",
    "@sets_errno(i32 NUMBER)",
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

/// A call that is made of these says at most one thing from each list.
const PARAMETER_ATTRIBUTES: [&[&str]; 3] = [
    &["readonly", "writeonly", "readnone"],
    &[
        "captures(none)",
        "captures(address)",
        "captures(address, read_provenance)",
        "captures(ret: address, provenance)",
    ],
    &["nofree", "nonnull", "noundef"],
];
const CALL_ATTRIBUTES: [&[&str]; 6] = [
    &["nounwind"],
    &["willreturn", "willreturn", "mustprogress"],
    &["nofree"],
    &["nosync"],
    &["nocallback", "norecurse", "cold"],
    &[
        "memory(read)",
        "memory(write)",
        "memory(argmem: readwrite)",
        "memory(argmem: readwrite, inaccessiblemem: readwrite)",
        "memory(read, argmem: readwrite)",
        "memory(readwrite, argmem: none)",
    ],
];
const CLAUSES: [&str; 7] = [
    "cleanup",
    "cleanup",
    "catch ptr null",
    "catch ptr @table",
    "catch ptr @table",
    "cleanup catch ptr @table",
    "filter [1 x ptr] [ptr @table]",
];

impl Builder {
    /// A callee with placeholders for its arguments.
    pub(super) fn any_call(&mut self) -> String {
        if self.chance(75) {
            return self.pick(CALLS).to_owned();
        }
        let mut some_of = |lists: &[&[&str]]| {
            let one = |list: &&[&str]| if self.chance(45) { format!(" {}", self.pick(list)) } else { String::new() };
            lists.iter().map(one).collect::<String>()
        };
        let (of_parameter, of_call) = (some_of(&PARAMETER_ATTRIBUTES), some_of(&CALL_ATTRIBUTES));
        match self.chance(50) {
            true => format!("@anything_with(ptr{of_parameter} ADDRESS){of_call}"),
            false => format!("@anything(){of_call}"),
        }
    }

    /// Fills in the placeholders. An address is often the `favoured` one.
    pub(super) fn with_arguments(&mut self, call: &str, favoured: Option<&Address>) -> String {
        let mut call = call.to_owned();
        if call.contains("ADDRESS") {
            let address = match (favoured, self.random.u32(..4)) {
                (Some(favoured), 0 | 1) => favoured.clone(),
                (_, 0 | 2) => self.address(true),
                _ => self.place(true).address,
            };
            call = call.replace("ADDRESS", &address.name);
        }
        if call.contains("NUMBER") {
            call = call.replace("NUMBER", &self.varying());
        }
        call
    }

    fn callee_and_arguments(&mut self) -> String {
        let call = pick(&mut self.random, &self.callees);
        self.with_arguments(&call, None)
    }

    pub(super) fn call(&mut self) {
        let call = self.callee_and_arguments();
        self.call_with(&call);
    }

    pub(super) fn call_with(&mut self, callee_and_arguments: &str) {
        let result = self.define(format!("call i32 {callee_and_arguments}"));
        if self.chance(60) {
            self.observe(result, I32);
        }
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
            second = Address::anywhere(name, 32, 16);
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
        let call = match self.chance(35) {
            true => self.with_arguments("@may_throw(i32 NUMBER)", None),
            false => self.callee_and_arguments(),
        };
        let clauses = self.pick(&CLAUSES);
        let result = self.define(format!("invoke i32 {call} to label %{normal} unwind label %{handler}"));
        self.start_block(&handler);
        self.nested(|this| {
            let exception = this.define(format!("landingpad {{ ptr, i32 }} {clauses}"));
            if this.chance(60) {
                this.load();
            }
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
