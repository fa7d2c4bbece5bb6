//! The generator's calls, and the functions that they call.

use super::memory::Address;
use super::values::I32;
use super::{Builder, pick};

/// The defined callees have no attributes, so what they do must be derived.
pub const CALLEES: &str = "
define internal i32 @peek(ptr %from) {
  %byte = load i8, ptr %from, align 1
  %result = zext i8 %byte to i32
  ret i32 %result
}

define i32 @bump(ptr %at) {
  %old = load i8, ptr %at, align 1
  %new = add i8 %old, 1
  store i8 %new, ptr %at, align 1
  ret i32 0
}

define i32 @stash(ptr %address) {
  store ptr %address, ptr @escaped, align 8
  ret i32 0
}

define i32 @count(i32 %by) {
  %old = load i32, ptr @h, align 4
  %new = add i32 %old, %by
  store i32 %new, ptr @h, align 4
  ret i32 %old
}

define i32 @descend(ptr %at, i32 %levels) {
entry:
  %left = and i32 %levels, 3
  %done = icmp eq i32 %left, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  %bumped = call i32 @bump(ptr %at)
  ret i32 %bumped
deeper:
  %fewer = sub i32 %left, 1
  %result = call i32 @descend(ptr %at, i32 %fewer)
  ret i32 %result
}

define i32 @relay(i32 %number) {
  %result = call i32 @may_throw(i32 %number)
  ret i32 %result
}

define ptr @find(i32 %number) {
  %ignored = call i32 @may_throw(i32 %number)
  ret ptr @g
}

define i32 @glance() {
  %value = load i32, ptr @h, align 4
  ret i32 %value
}

define i32 @follow() {
entry:
  %pointer = load ptr, ptr @escaped, align 8
  %is_null = icmp eq ptr %pointer, null
  br i1 %is_null, label %nowhere, label %somewhere
nowhere:
  ret i32 0
somewhere:
  %result = call i32 @peek(ptr %pointer)
  ret i32 %result
}

define i32 @either(ptr %one, i32 %number) {
  %is_odd = trunc i32 %number to i1
  %chosen = select i1 %is_odd, ptr %one, ptr @g
  %result = call i32 @bump(ptr %chosen)
  ret i32 %result
}

define i32 @ping(ptr %at, i32 %levels) {
entry:
  %left = and i32 %levels, 3
  %done = icmp eq i32 %left, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  %seen = call i32 @peek(ptr %at)
  ret i32 %seen
deeper:
  %result = call i32 @pong(ptr %at, i32 %left)
  ret i32 %result
}

define internal i32 @pong(ptr %at, i32 %levels) {
  %fewer = sub i32 %levels, 1
  %result = call i32 @ping(ptr %at, i32 %fewer)
  %counted = call i32 @count(i32 %result)
  ret i32 %counted
}

define i32 @triangle(i32 %number) mustprogress {
entry:
  %last = and i32 %number, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %last
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @lend(ptr %address) {
  %result = call i32 @keeps_to_read(ptr %address)
  ret i32 %result
}

define i32 @spoil_copy(ptr byval(i8) %copy) {
  %old = call i32 @peek(ptr %copy)
  store i8 0, ptr %copy, align 1
  ret i32 %old
}

define i32 @report(i32 %number) {
  %seen = call i32 @reads_all()
  %result = call i32 @logs_quietly(i32 %seen)
  ret i32 %result
}

define i32 @release() {
  fence release
  ret i32 0
}

define i32 @transfer(ptr %to, ptr %from) {
  %byte = load i8, ptr %from, align 1
  store i8 %byte, ptr %to, align 1
  ret i32 0
}

define i32 @signal(ptr %at) {
  store volatile i8 1, ptr %at, align 1
  ret i32 0
}

define i32 @spin(i32 %number) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %number, %entry ], [ %half, %loop ]
  %half = lshr i32 %left, 8
  %more = icmp ne i32 %half, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %left
}

define i32 @dormant(ptr %at, i32 %number) {
entry:
  %wakes = icmp eq i32 %number, 123456789
  br i1 %wakes, label %awake, label %exit
awake:
  store i8 1, ptr %at, align 1
  br label %exit
exit:
  %result = call i32 @count(i32 1)
  ret i32 %result
}

define ptr @same(ptr %address) {
  ret ptr %address
}

define ptr @same_again(ptr %address) {
  %result = call ptr @same(ptr %address)
  ret ptr %result
}

define i32 @rethrow(i32 %number) personality ptr @personality {
entry:
  %result = invoke i32 @may_throw(i32 %number) to label %exit unwind label %handler
handler:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
exit:
  ret i32 %result
}

define i32 @untouched() \"noipa\" {
  ret i32 0
}

define i32 @not_the_builtin() nobuiltin {
  ret i32 0
}

define weak i32 @replaceable(ptr %ignored) {
  ret i32 0
}

declare i32 @anything()
declare i32 @anything_with(ptr)
declare i32 @returns(ptr captures(none)) nounwind willreturn
declare i32 @may_throw(i32) willreturn memory(none)
declare i32 @may_hang(i32) nounwind memory(none)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @speculatable(i32) nounwind willreturn speculatable memory(none)
declare i32 @logs(i32) memory(inaccessiblemem: readwrite)
declare i32 @logs_quietly(i32) nounwind willreturn nosync memory(inaccessiblemem: readwrite)
declare i32 @reads_all() nounwind willreturn memory(read)
declare i32 @reads_or_throws() memory(read)
declare i32 @writes_all() nounwind willreturn memory(write)
declare i32 @reads(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare i32 @edits(ptr captures(none)) nounwind willreturn nosync memory(argmem: readwrite)
declare i32 @edits_or_throws(ptr captures(none)) memory(argmem: readwrite)
declare i32 @borrows(ptr readonly captures(none))
declare i32 @keeps_to_read(ptr readonly captures(address, read_provenance))
declare i32 @reads_and_keeps(ptr readonly)
declare i32 @compares(ptr captures(address))
declare i32 @takes_copy(ptr byval(i8))
declare void @keep(ptr)
declare void @inspects(ptr) nounwind willreturn memory(read)
declare noalias ptr @malloc(i64) nounwind willreturn allocsize(0) memory(inaccessiblemem: readwrite)
declare i32 @personality(...)
declare i32 @llvm.umin.i32(i32, i32)
declare void @llvm.assume(i1)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
";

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
        let condition = self.condition();
        self.only_if(&condition, Self::call);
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
