//! The generator's types, constants, conditions and arithmetic.

use fastrand::Rng;

use super::{Builder, OUT_SIZE, Target, pick};

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub name: &'static str,
    /// The bytes that an access touches.
    pub size: u64,
}

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub ty: Type,
}

const fn sized(name: &'static str, size: u64) -> Type {
    Type { name, size }
}

pub const I8: Type = sized("i8", 1);
pub const I32: Type = sized("i32", 4);
pub const I64: Type = sized("i64", 8);

const I16: Type = sized("i16", 2);
const INTEGERS: &[Type] = &[I8, I16, I32, I64];
const ODD: &[Type] =
    &[sized("i1", 1), sized("i5", 1), sized("i17", 3), sized("i24", 3), sized("i48", 6), sized("i128", 16)];
const FLOATS: &[Type] = &[sized("float", 4), sized("double", 8), sized("half", 2), sized("bfloat", 2)];
/// Types of one size.
pub const PUNS: &[[Type; 2]] =
    &[[FLOATS[0], I32], [FLOATS[1], I64], [FLOATS[2], I16], [FLOATS[3], I16], [VECTORS[1], I32]];
/// Signalling NaNs, each with its width.
const SIGNALLING: [(u32, u128); 4] = [(16, 0x7c01), (16, 0x7f81), (32, 0x7f80_0001), (64, 0x7ff0_0000_0000_0001)];
const MANAGED_POINTER: &str = "ptr addrspace(1)";
const VECTORS: &[Type] = &[
    sized("<2 x i8>", 2),
    sized("<4 x i8>", 4),
    sized("<3 x i16>", 6),
    sized("<2 x i32>", 8),
    sized("<3 x i32>", 12),
    sized("<4 x i32>", 16),
    sized("<2 x i64>", 16),
    sized("<2 x float>", 8),
    sized("<4 x float>", 16),
    sized("<8 x i1>", 1),
];
const AGGREGATES: &[Type] = &[
    sized("{ i32, i32 }", 8),
    sized("{ i8, i32 }", 8),
    sized("{ float, float }", 8),
    sized("{ i1, i8, i5, i32 }", 8),
    sized("<{ i8, i32 }>", 5),
    sized("[3 x i16]", 6),
    sized("{ i16, [2 x i8], { i32 } }", 8),
];

/// The few types that one function accesses.
pub fn some_types(random: &mut Rng, target: Target) -> Vec<Type> {
    let pointers = [sized("ptr", target.pointer_size)];
    let families = [&[I32], INTEGERS, INTEGERS, INTEGERS, ODD, FLOATS, VECTORS, VECTORS, AGGREGATES, &pointers];
    let count = random.u32(1..5);
    let mut one = || {
        let family = pick(random, &families);
        pick(random, family)
    };
    let mut types: Vec<_> = (0..count).map(|_| one()).collect();
    types.extend((target.is_managed() && random.bool()).then_some(sized(MANAGED_POINTER, target.pointer_size)));
    types
}

impl Type {
    pub fn integer_width(self) -> Option<u32> {
        self.name.strip_prefix('i')?.parse().ok()
    }

    pub fn is_aggregate(self) -> bool {
        AGGREGATES.contains(&self)
    }

    pub fn can_be_atomic(self) -> bool {
        INTEGERS.contains(&self) || self.name == "float" || self.name == "ptr"
    }
}

impl Builder {
    /// An operand of this type: an earlier value, a constant, or a number that changes from one iteration to the next.
    pub(super) fn value(&mut self, ty: Type) -> String {
        let earlier: Vec<_> =
            self.values.iter().filter(|value| value.ty == ty).map(|value| value.name.clone()).collect();
        if !earlier.is_empty() && self.chance(55) {
            return self.pick(&earlier);
        }
        if self.chance(5) {
            return self.pick(&["undef", "poison", "poison", "zeroinitializer"]).to_owned();
        }
        if ty == I32 && self.chance(10) {
            return "%bits".to_owned();
        }
        if ty.name == "ptr" {
            return self.pick(&["%p", "%q", "@g", "null"]).to_owned();
        }
        if ty.name == MANAGED_POINTER {
            let plain = self.pick(&["%p", "@g"]);
            return self.define(format!("addrspacecast ptr {plain} to {MANAGED_POINTER}"));
        }
        if ty.is_aggregate() {
            let name = self.define(format!("load {}, ptr @table, align 16", ty.name));
            self.values.push(Value { name: name.clone(), ty });
            return name;
        }
        let width = ty.integer_width().unwrap_or(ty.size as u32 * 8);
        let constant = self.random.u128(..) >> (128 - width);
        let (bits, signalling) = self.pick(&SIGNALLING);
        let number = if bits == width && self.chance(40) {
            signalling.to_string()
        } else if self.chance(40) {
            constant.to_string()
        } else {
            let varying = self.varying();
            let fitted = self.resize(&varying, 32, width);
            self.define(format!("xor i{width} {fitted}, {constant}"))
        };
        if ty.integer_width().is_some() {
            number
        } else {
            self.define(format!("bitcast i{width} {number} to {}", ty.name))
        }
    }

    pub(super) fn resize(&mut self, value: &str, from: u32, to: u32) -> String {
        let cast = if to < from { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from == to { value.to_owned() } else { self.define(format!("{cast} i{from} {value} to i{to}")) }
    }

    /// A well-defined `i32`, which in a loop usually depends on the iteration.
    pub(super) fn varying(&mut self) -> String {
        let counters: Vec<_> = self.loops.iter().map(|each| each.counter.clone()).collect();
        if counters.is_empty() || self.chance(20) {
            return self.pick(&["%bits", "%n"]).to_owned();
        }
        let counter = self.pick(&counters);
        if self.chance(50) { counter } else { self.define(format!("add i32 {counter}, %bits")) }
    }

    /// A well-defined `i32` below `bound`.
    pub(super) fn below(&mut self, bound: u64) -> String {
        let varying = self.varying();
        match bound.is_power_of_two() {
            true => self.define(format!("and i32 {varying}, {}", bound - 1)),
            false => self.define(format!("urem i32 {varying}, {bound}")),
        }
    }

    pub(super) fn condition(&mut self) -> String {
        if self.chance(if self.loops.is_empty() { 60 } else { 30 }) {
            return self.pick(&["%c", "%c", "%c", "%d", "%d", "%d", "true", "false"]).to_owned();
        }
        if self.chance(12) {
            let (one, other) = (self.condition(), self.condition());
            return match self.pick(&["and", "or", "xor", "select"]) {
                "select" => self.define(format!("select i1 {one}, i1 {other}, i1 false")),
                operation => self.define(format!("{operation} i1 {one}, {other}")),
            };
        }
        let integers: Vec<_> = self.values.iter().filter(|value| value.ty.integer_width().is_some()).cloned().collect();
        if self.chance(10) {
            let Value { name, ty } = self.pick(&integers);
            let name = if self.chance(50) { self.define(format!("freeze {} {name}", ty.name)) } else { name };
            return self.define(format!("icmp sgt {} {name}, 0", ty.name));
        }
        let (bound, predicate, pivot) =
            (self.random.u64(2..5), self.pick(&["eq", "eq", "ne", "ugt"]), self.random.u32(..2));
        let number = self.below(bound);
        self.define(format!("icmp {predicate} i32 {number}, {pivot}"))
    }

    /// Keeps a value for later statements, and usually stores it where the caller sees it.
    pub(super) fn observe(&mut self, name: String, ty: Type) {
        if self.out_used + ty.size <= OUT_SIZE && self.chance(85) {
            let slot = self.define(format!("getelementptr inbounds i8, ptr %out, i32 {}", self.out_used));
            self.line(format!("store {} {name}, ptr {slot}, align 1", ty.name));
            self.out_used += ty.size;
        }
        self.values.push(Value { name, ty });
    }

    /// A value of the same type that is computed from this one.
    pub(super) fn changed(&mut self, name: &str, ty: Type) -> String {
        if ty.is_aggregate() || ty.name.starts_with("ptr") {
            let (condition, other) = (self.condition(), self.value(ty));
            return self.define(format!("select i1 {condition}, {0} {name}, {0} {other}", ty.name));
        }
        let other = self.value(ty);
        match ty.name {
            short @ ("half" | "bfloat") => self.define(format!("fneg {short} {name}")),
            floats if floats.contains("float") || floats == "double" => {
                let one = if floats.starts_with('<') { "splat (float 1.0)" } else { "1.0" };
                let operation = self.pick(&["fadd", "fsub"]);
                self.define(format!("{operation} {floats} {name}, {one}"))
            }
            integers => {
                let operation =
                    self.pick(&["add", "add", "add", "xor", "sub", "mul", "or", "and", "add nsw", "sub nuw"]);
                self.define(format!("{operation} {integers} {name}, {other}"))
            }
        }
    }

    pub(super) fn compute(&mut self) {
        let Value { name, ty } = pick(&mut self.random, &self.values);
        let result = match ty.integer_width() {
            Some(width) if self.chance(30) => {
                let result = self.resize(&name, width, 32);
                return self.observe(result, I32);
            }
            Some(32) if self.chance(30) => {
                let (extremum, other) =
                    (self.pick(&["umin", "umax", "smin", "smax"]), self.pick(&["%bits", "5", "-3"]));
                self.define(format!("call i32 @llvm.{extremum}.i32(i32 {name}, i32 {other})"))
            }
            Some(width) if self.chance(30) => {
                let (shift, amount) = (self.pick(&["shl", "lshr", "ashr"]), self.random.u32(..width));
                self.define(format!("{shift} {} {name}, {amount}", ty.name))
            }
            _ => self.changed(&name, ty),
        };
        self.observe(result, ty);
    }

    /// A division that only its guard makes safe.
    pub(super) fn divide(&mut self) {
        let (operation, divisor) = (self.pick(&["udiv", "sdiv", "urem", "srem"]), self.pick(&["%n", "%n", "-1", "3"]));
        let (predicate, operand) = if divisor == "%n" { ("sgt", "%n, 0") } else { ("ne", "%bits, -2147483648") };
        let safe = self.define(format!("icmp {predicate} i32 {operand}"));
        let divide = |this: &mut Self| {
            this.only_if(&safe, |this| {
                let result = this.define(format!("{operation} i32 %bits, {divisor}"));
                this.observe(result, I32);
            });
        };
        if self.loops.is_empty() { self.loop_around(divide) } else { divide(self) }
    }
}
