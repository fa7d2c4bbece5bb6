//! The generator's ways into the middle of a function: second returns and suspensions.

use super::Builder;
use super::values::I32;

impl Builder {
    /// Any later call that may jump can come back here.
    pub(super) fn set_jump(&mut self) {
        let call = self.pick(&[
            "@setjmp(ptr @jump_buffer) returns_twice",
            "@setjmp(ptr @jump_buffer) nounwind returns_twice",
            "@setjmp(ptr @jump_buffer)",
            "@llvm.eh.sjlj.setjmp(ptr @jump_buffer)",
        ]);
        let result = self.define(format!("call i32 {call}"));
        self.observe(result, I32);
        self.callees.push(self.random.choice(["@anything()", "@anything() nounwind"]).unwrap_or_default().to_owned());
        self.statements.push(Self::call);
    }

    pub(super) fn suspend(&mut self) {
        let [parked, resumed] = ["parked", "resumed"].map(|stem| self.fresh(stem));
        let way = self.define("call i8 @llvm.coro.suspend(token none, i1 false)");
        self.line(format!("switch i8 {way}, label %{parked} [ i8 0, label %{resumed} ]"));
        self.start_block(&parked);
        // By now the frame may be gone, with every other local.
        for local in self.outside_frame.clone() {
            self.line(format!("call void @keep(ptr {local})"));
        }
        self.line("ret i32 0");
        self.start_block(&resumed);
    }

    /// Shows a local to funclets, by a call that is valid only once, and only in the entry block.
    pub(super) fn escape_frame(&mut self) {
        if self.block == "entry" && !self.body.contains("localescape") {
            self.has_spare = true;
            self.line("call void (...) @llvm.localescape(ptr %spare)");
        }
    }
}
