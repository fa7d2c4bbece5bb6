//! The generator's branches and loops.

use super::Builder;
use super::memory::Address;
use super::values::{I32, Value};

const DEEPEST: u32 = 4;

/// A loop that is being written.
pub struct Loop {
    pub counter: String,
    /// Where a side exit goes, and where the next iteration starts. Neither block has phis.
    pub exit: String,
    latch: String,
}

impl Builder {
    pub(super) fn jump(&mut self, label: &str) {
        self.line(format!("br label %{label}"));
    }

    /// A conditional branch, which in some functions goes through the blocks' addresses.
    fn fork(&mut self, condition: &str, if_true: &str, if_false: &str) {
        if !self.chance(self.style.indirect) {
            return self.line(format!("br i1 {condition}, label %{if_true}, label %{if_false}"));
        }
        let [first, second] = [if_true, if_false].map(|label| format!("ptr blockaddress(@{}, %{label})", self.name));
        let target = self.define(format!("select i1 {condition}, {first}, {second}"));
        self.line(format!("indirectbr ptr {target}, [ label %{if_true}, label %{if_false} ]"));
    }

    /// A phi that does what a select would.
    pub(super) fn phi_after(&mut self, condition: &str, ty: &str, if_true: &str, if_false: &str) -> String {
        let (before, mut then) = (self.block.clone(), String::new());
        self.only_if(condition, |this| then.clone_from(&this.block));
        self.define(format!("phi {ty} [ {if_true}, %{then} ], [ {if_false}, %{before} ]"))
    }

    /// A phi of one edge, as loops in closed form have at their exits.
    pub(super) fn rename_address(&mut self) {
        let (address, before, next) = (self.some_address(), self.block.clone(), self.fresh("next"));
        self.jump(&next);
        self.start_block(&next);
        let name = self.define(format!("phi ptr [ {}, %{before} ]", address.name));
        self.use_address(Address { name, ..address });
    }

    pub(super) fn only_if(&mut self, condition: &str, part: impl FnOnce(&mut Self)) {
        let (then, join) = (self.fresh("then"), self.fresh("join"));
        self.line(format!("br i1 {condition}, label %{then}, label %{join}"));
        self.start_block(&then);
        self.nested(part);
        self.jump(&join);
        self.start_block(&join);
    }

    /// Writes each arm with `arm`, and joins them, perhaps with a phi of addresses or of numbers.
    fn arms(&mut self, labels: &[String], mut arm: impl FnMut(&mut Self)) {
        let join = self.fresh("join");
        let (of_addresses, of_numbers) = (self.chance(25), self.chance(25));
        let mut incoming: Vec<(String, Address)> = Vec::new();
        for label in labels {
            self.start_block(label);
            let address = self.nested(|this| {
                arm(this);
                let address = if of_addresses { this.some_address() } else { this.address(false) };
                if of_numbers && !of_addresses { Address { name: this.value(I32), ..address } } else { address }
            });
            incoming.push((self.block.clone(), address));
            self.jump(&join);
        }
        self.start_block(&join);
        let list: Vec<_> = incoming.iter().map(|(block, value)| format!("[ {}, %{block} ]", value.name)).collect();
        if of_addresses {
            let name = self.define(format!("phi ptr {}", list.join(", ")));
            let merged = incoming.iter().fold(incoming[0].1.clone(), |all, (_, one)| all.either(one, name.clone()));
            if self.chance(30) {
                self.some_statements(1);
            }
            self.use_address(merged);
        } else if of_numbers {
            let name = self.define(format!("phi i32 {}", list.join(", ")));
            self.values.push(Value { name, ty: I32 });
        }
    }

    pub(super) fn two_arms(&mut self, arm: impl FnMut(&mut Self)) {
        let condition = self.condition();
        self.arms_on(&condition, arm);
    }

    /// Writes the arm for true, and then that for false.
    pub(super) fn arms_on(&mut self, condition: &str, arm: impl FnMut(&mut Self)) {
        let labels = [self.fresh("then"), self.fresh("else")];
        self.line(format!("br i1 {condition}, label %{}, label %{}", labels[0], labels[1]));
        self.arms(&labels, arm);
    }

    pub(super) fn branch(&mut self) {
        if self.depth >= DEEPEST {
            self.update();
        } else if self.chance(50) {
            let condition = self.condition();
            self.statements_left += 1;
            self.only_if(&condition, |this| this.some_statements(2));
        } else {
            self.two_arms(|this| this.some_statements(2));
        }
    }

    pub(super) fn store_on_both_paths(&mut self) {
        let place = self.place(true);
        self.two_arms(|this| {
            let value = this.value(place.ty);
            this.store_at(&place, &value);
        });
    }

    /// Each arm may stop the loop, but only after it has shown that the address is good.
    pub(super) fn update_on_both_paths(&mut self) {
        let place = self.place(true);
        self.loop_around(|this| {
            this.two_arms(|this| {
                this.update_at(&place);
                let number = this.varying();
                this.define(format!("call i32 @spin(i32 {number})"));
            });
        });
    }

    /// Two cases share an edge, and one arm may be unreachable.
    pub(super) fn switch(&mut self) {
        let selector = self.below(4);
        let labels: Vec<_> = (0..self.random.u32(2..4)).map(|_| self.fresh("case")).collect();
        let (first, second, last) = (&labels[0], &labels[1], self.pick(&labels));
        let leaves = self.loops.last().map(|innermost| innermost.exit.clone()).filter(|_| self.chance(30));
        let shared = leaves.as_ref().unwrap_or(second);
        let cases = format!("i32 0, label %{shared} i32 1, label %{shared} i32 2, label %{last}");
        self.line(format!("switch i32 {selector}, label %{first} [ {cases} ]"));
        self.arms(&labels, |this| this.some_statements(1));
    }

    /// A conditional `break`, `continue` or `return`.
    pub(super) fn leave(&mut self) {
        let (condition, stay) = (self.condition(), self.fresh("stay"));
        if !self.loops.is_empty() && self.chance(75) {
            let Loop { exit, latch, .. } = &self.loops[self.random.usize(..self.loops.len())];
            let target = if self.random.u32(..4) == 0 { latch } else { exit };
            self.fork(&condition, &target.clone(), &stay);
        } else {
            let early = self.fresh("early");
            self.line(format!("br i1 {condition}, label %{early}, label %{stay}"));
            self.start_block(&early);
            self.nested(Self::finish);
        }
        self.start_block(&stay);
    }

    pub(super) fn counted_loop(&mut self) {
        if self.loops.len() >= 3 {
            return self.update();
        }
        self.statements_left += 1;
        self.loop_around(|this| this.some_statements(4));
    }

    /// A loop of up to four iterations, which tests at its top or its bottom, and may lack a preheader.
    pub(super) fn loop_around(&mut self, body: impl FnOnce(&mut Self)) {
        let [head, latch, exit, counter, next] = ["loop", "latch", "exit", "%i", "%next"].map(|stem| self.fresh(stem));
        let trips = if self.chance(25) { self.random.u32(..4).to_string() } else { self.define("and i32 %n, 3") };
        let walked = Some(self.address(false)).filter(|base| base.room >= 16 && self.chance(15));
        let guard = self.chance(20).then(|| self.condition());
        if self.chance(self.style.indirect) {
            let (condition, onward) = (self.condition(), self.fresh("onward"));
            self.line(format!("br i1 {condition}, label %{onward}, label %{exit}"));
            self.start_block(&onward);
        }
        let before = self.block.clone();
        match guard {
            Some(guard) => self.fork(&guard, &head, &exit),
            None => self.jump(&head),
        }
        self.start_block(&head);
        self.line(format!("{counter} = phi i32 [ 0, %{before} ], [ {next}, %{latch} ]"));
        let (cursor, stepped, step) = (self.fresh("%cursor"), self.fresh("%stepped"), self.pick(&[0, 4, 4]));
        if let Some(base) = &walked {
            self.line(format!("{cursor} = phi ptr [ {}, %{before} ], [ {stepped}, %{latch} ]", base.name));
        }
        let test = |this: &mut Self, onward: &str| {
            let more = this.define(format!("icmp ult i32 {counter}, {trips}"));
            this.fork(&more, onward, &exit);
        };
        let tests_at_top = self.chance(30);
        if tests_at_top {
            let onward = self.fresh("body");
            test(self, &onward);
            self.start_block(&onward);
        }
        self.loops.push(Loop { counter: counter.clone(), exit: exit.clone(), latch: latch.clone() });
        self.nested(|this| {
            if this.chance(this.style.scopes / 3) {
                this.declare_scopes();
            }
            if let Some(base) = &walked {
                this.use_address(base.moved(cursor.clone(), 3 * step, step));
            }
            body(this);
        });
        self.loops.pop();
        self.jump(&latch);
        self.start_block(&latch);
        self.line(format!("{next} = add nuw nsw i32 {counter}, 1"));
        if walked.is_some() {
            self.line(format!("{stepped} = getelementptr i8, ptr {cursor}, i32 {step}"));
        }
        if tests_at_top {
            let marked = self.pick(&["", ", !llvm.loop !20"]);
            self.line(format!("br label %{head}{marked}"))
        } else {
            test(self, &head)
        }
        self.start_block(&exit);
    }

    /// Two addresses go round a loop, and may change places.
    pub(super) fn swap_addresses(&mut self) {
        let [head, latch, exit, counter, next, one, other, chosen] =
            ["swap", "latch", "exit", "%i", "%next", "%one", "%other", "%chosen"].map(|stem| self.fresh(stem));
        let (first, second, before) = (self.some_address(), self.some_address(), self.block.clone());
        self.jump(&head);
        self.start_block(&head);
        self.line(format!("{counter} = phi i32 [ 0, %{before} ], [ {next}, %{latch} ]"));
        self.line(format!("{one} = phi ptr [ {}, %{before} ], [ {chosen}, %{latch} ]", first.name));
        self.line(format!("{other} = phi ptr [ {}, %{before} ], [ {one}, %{latch} ]", second.name));
        self.nested(|this| {
            this.use_address(first.either(&second, one.clone()));
            this.access(&first.either(&second, other.clone()));
            this.some_statements(1);
        });
        self.jump(&latch);
        self.start_block(&latch);
        let condition = if self.chance(10) { "undef".to_owned() } else { self.condition() };
        self.line(format!("{chosen} = select i1 {condition}, ptr {other}, ptr {one}"));
        self.line(format!("{next} = add i32 {counter}, 1"));
        let more = self.define(format!("icmp ult i32 {next}, 3"));
        self.line(format!("br i1 {more}, label %{head}, label %{exit}"));
        self.start_block(&exit);
    }

    /// A cycle of two parts that can be entered at either.
    pub(super) fn irreducible_loop(&mut self) {
        let exit = self.fresh("exit");
        let sides = [(); 2].map(|()| ["side", "end", "%i", "%next"].map(|stem| self.fresh(stem)));
        let (condition, trips) = (self.condition(), self.define("and i32 %n, 3"));
        let before = self.block.clone();
        self.line(format!("br i1 {condition}, label %{}, label %{}", sides[0][0], sides[1][0]));
        for side in 0..2 {
            let ([head, end, counter, next], [other_head, other_end, _, other_next]) = (&sides[side], &sides[1 - side]);
            self.start_block(head);
            self.line(format!("{counter} = phi i32 [ 0, %{before} ], [ {other_next}, %{other_end} ]"));
            self.loops.push(Loop { counter: counter.clone(), exit: exit.clone(), latch: end.clone() });
            self.nested(|this| this.some_statements(2));
            self.loops.pop();
            self.jump(end);
            self.start_block(end);
            self.line(format!("{next} = add i32 {counter}, 1"));
            let more = self.define(format!("icmp ult i32 {counter}, {trips}"));
            self.line(format!("br i1 {more}, label %{other_head}, label %{exit}"));
        }
        self.start_block(&exit);
    }
}
