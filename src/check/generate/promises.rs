//! The generator's promises about pointers and memory, and its code that no defined run reaches.

use super::Builder;
use super::memory::Address;
use super::values::I32;

impl Builder {
    /// A loop loads, on some iterations, through a pointer that is good unless it is null.
    pub(super) fn test_for_null(&mut self) {
        let pointer = if self.chance(30) { "@optional".to_owned() } else { self.table_or_null() };
        let mut is_good = self.define(format!("icmp ne ptr {pointer}, null"));
        if self.chance(30) {
            is_good = self.define(format!("and i1 {is_good}, %d"));
        }
        let load = |this: &mut Self| {
            let value = this.define(format!("load i32, ptr {pointer}, align 4"));
            this.observe(value, I32);
        };
        let sometimes = |this: &mut Self| {
            let condition = this.condition();
            this.only_if(&condition, load);
        };
        match self.random.u32(..3) {
            0 => self.loop_around(|this| this.only_if(&is_good, load)),
            1 => self.only_if(&is_good, |this| this.loop_around(sometimes)),
            _ => {
                let copy = self.define(format!("icmp ne ptr {pointer}, null"));
                self.only_if(&is_good, |this| {
                    this.line(format!("call void @llvm.assume(i1 {copy})"));
                    this.loop_around(sometimes);
                });
            }
        }
    }

    fn table_or_null(&mut self) -> String {
        let which = self.below(2);
        let slot = self.define(format!("getelementptr ptr, ptr @maybe, i32 {which}"));
        self.define(format!("load ptr, ptr {slot}, !dereferenceable_or_null !19, !align !19"))
    }

    /// A loop makes a pointer under a guard, and promises of it what is true only there.
    pub(super) fn promise_under_guard(&mut self) {
        let pointer = self.table_or_null();
        let (is_good, number) = (format!("icmp ne ptr {pointer}, null"), format!("ptrtoint ptr {pointer} to i64"));
        let (is_good, number) = (self.define(is_good), self.define(number));
        let making = self.pick(&[
            format!("inttoptr i64 {number} to ptr, !dereferenceable !19"),
            "load ptr, ptr %spare, align 8, !dereferenceable !19".to_owned(),
            "load ptr, ptr %spare, align 8, !nonnull !16, !noundef !16".to_owned(),
            format!("call noundef nonnull ptr @hands_back(ptr {pointer})"),
        ]);
        self.has_spare = true;
        self.line(format!("store ptr {pointer}, ptr %spare, align 8"));
        self.loop_around(|this| {
            this.only_if(&is_good, |this| {
                let made = this.define(making);
                let value = this.define(format!("load i32, ptr {made}, align 4"));
                this.observe(value, I32);
            });
        });
    }

    /// A load of the constant table, through a pointer that only the load's metadata says anything about.
    pub(super) fn load_constant(&mut self) {
        let slot = self.define("getelementptr ptr, ptr @maybe, i32 1");
        let known = self.pick(&["", ", !dereferenceable !19, !align !19"]);
        let pointer = self.define(format!("load ptr, ptr {slot}{known}"));
        if self.chance(20) {
            self.define(format!("call ptr @llvm.invariant.start.p0(i64 4, ptr {pointer})"));
        }
        let promise = self.pick(&["", ", !invariant.load !16", ", !tbaa !18"]);
        let value = self.define(format!("load i32, ptr {pointer}, align 4{promise}"));
        self.observe(value, I32);
    }

    /// A use of an address that reads nothing.
    pub(super) fn mention_address(&mut self) {
        let name = self.address(false).name;
        match self.random.u32(..4) {
            0 => _ = self.define(format!("getelementptr i8, ptr {name}, i32 %n")),
            1 => self.line(format!("call void @inspects(ptr {name})")),
            kind => {
                let name = if kind == 2 { name } else { self.define(format!("bitcast ptr {name} to ptr")) };
                self.line(format!("call void @llvm.assume(i1 true) [ \"nonnull\"(ptr {name}) ]"));
            }
        }
    }

    /// An access that would be undefined, under a condition that hardly any input meets.
    pub(super) fn doomed_access(&mut self) {
        let (address, never) = (self.address(true), self.define("icmp eq i32 %bits, 123456789"));
        let last = self.define(format!("getelementptr i8, ptr {}, i64 {}", address.name, address.room - 1));
        if self.chance(40) {
            let element =
                self.chance(50).then(|| self.define(format!("getelementptr inbounds i8, ptr {last}, i32 %n")));
            let access = match element {
                Some(element) => format!("store i512 1, ptr {element}, align 1"),
                None => format!("store i16 1, ptr {last}, align 1"),
            };
            return self.only_if(&never, |this| this.line(access));
        }
        let outside = self.define(format!("getelementptr i8, ptr {last}, i64 100"));
        let bad = self.pick(&["null", "poison", &outside, &outside]);
        let name = match self.chance(50) {
            true => self.define(format!("select i1 {never}, ptr {bad}, ptr {}", address.name)),
            false => self.phi_after(&never, "ptr", bad, &address.name),
        };
        if self.chance(40) {
            // A volatile access keeps the phi or select in place.
            return self.line(format!("store volatile i8 1, ptr {name}, align 1"));
        }
        self.use_address(Address { name, ..address });
    }
}
