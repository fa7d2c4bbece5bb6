//! The generator's objects, addresses and accesses.

use super::values::{I8, I32, Type};
use super::{Builder, pick};

/// Declared types with their sizes, which hold under every layout in use.
const ALLOCATED: [(&str, u64); 12] = [
    ("i24", 4),
    ("i64", 8),
    ("[8 x i8]", 8),
    ("[16 x i8]", 16),
    ("[3 x i32]", 12),
    ("[4 x i32]", 16),
    ("{ i32, i32 }", 8),
    ("{ i64, i64 }", 16),
    ("{ i32, [4 x i16], float }", 16),
    ("{ i1, i8, i5, i32, double }", 16),
    ("{ i17, i24 }", 8),
    ("{ <2 x float>, [3 x i64] }", 32),
];

/// Each global with its size and alignment, and the percentage of functions that use it.
const GLOBALS: [(&str, u64, u64, u32); 7] = [
    ("@g", 32, 16, 30),
    ("@h", 4, 4, 25),
    ("@table", 32, 16, 10),
    ("@hidden", 8, 8, 10),
    ("@secret", 16, 8, 3),
    ("@foreign", 8, 8, 3),
    ("@tentative", 4, 4, 3),
];

/// A pointer with what is known of it.
#[derive(Clone)]
pub struct Address {
    pub name: String,
    /// The bytes from here to the end of the object.
    pub room: u64,
    pub align: u64,
    pub writable: bool,
    /// The number of its object, which decides the alias tags. It is None if it may point into several.
    pub object: Option<usize>,
}

#[derive(Clone)]
pub struct Place {
    pub address: Address,
    pub ty: Type,
}

impl Address {
    /// A pointer to memory that may have other names too.
    pub fn anywhere(name: String, room: u64, align: u64) -> Self {
        Self { name, room, align, writable: true, object: None }
    }

    /// What holds of a pointer that is either this one or the other.
    pub fn either(&self, other: &Self, name: String) -> Self {
        Self {
            name,
            room: self.room.min(other.room),
            align: self.align.min(other.align),
            writable: self.writable && other.writable,
            object: self.object.filter(|_| self.object == other.object),
        }
    }

    /// What holds after moving by at most `most` bytes, in multiples of `step`.
    pub fn moved(&self, name: String, most: u64, step: u64) -> Self {
        Self { name, room: self.room - most, align: 1 << (self.align | step).trailing_zeros(), ..self.clone() }
    }
}

impl Builder {
    pub(super) fn add_object(&mut self, name: &str, room: u64, align: u64, writable: bool) -> Address {
        let address = Address { name: name.to_owned(), room, align, writable, object: Some(self.addresses.len()) };
        self.addresses.push(address.clone());
        address
    }

    pub(super) fn pointer_parameter(&mut self, name: &str) -> String {
        let attributes = self.pick(&[
            "",
            "",
            "",
            "noalias ",
            "noalias ",
            "dereferenceable(16) ",
            "align 8 dereferenceable(16) ",
            "align 8 dereferenceable(4) ",
            "align 8 dereferenceable_or_null(16) ",
            "noalias align 8 dereferenceable(16) ",
            "writable align 8 dereferenceable(16) ",
            "noalias writable align 8 dereferenceable(16) ",
            "noalias writable align 8 dereferenceable(4) ",
            "noalias writable dead_on_unwind align 8 dereferenceable(16) ",
            "byval([16 x i8]) align 8 ",
            "nonnull align 8 ",
        ]);
        if name == "%q" && self.chance(8) {
            self.add_object(name, 16, 8, false);
            return format!("ptr {}readonly {name}", self.pick(&["", "noalias "]));
        }
        if name == "%p" || self.chance(50) {
            self.add_object(name, 16, 8, true);
        }
        format!("ptr {attributes}{name}")
    }

    pub(super) fn declare_objects(&mut self) {
        let first = self.addresses.len();
        for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3]) {
            let own = pick(&mut self.random, &self.types);
            let (ty, size) = if self.chance(35) { (own.name, own.size) } else { self.pick(&ALLOCATED) };
            let (name, align) = (self.fresh("%local"), self.pick(&[1, 4, 8, 8, 16]));
            let is_outside_frame = self.style.is_coroutine && self.chance(30);
            let mark = if is_outside_frame { ", !coro.outside.frame !16" } else { "" };
            self.line(format!("{name} = alloca {ty}, align {align}{mark}"));
            self.outside_frame.extend(is_outside_frame.then(|| name.clone()));
            self.add_object(&name, size, align, true);
        }
        let locals = self.addresses[first..].to_vec();
        for (name, room, align, percent) in GLOBALS {
            if self.chance(percent) {
                self.add_object(name, room, align, name != "@table");
            }
        }
        if self.chance(5) {
            // It is one object under two names.
            for _ in 0..2 {
                let own = self.define("call ptr @llvm.threadlocal.address.p0(ptr @own)");
                self.addresses.push(Address::anywhere(own, 8, 8));
            }
        }
        if self.chance(3) {
            self.addresses.push(Address::anywhere("@other_name".to_owned(), 32, 16));
        }
        if self.chance(4) {
            let errno = self.define("call ptr @__errno_location()");
            self.addresses.push(Address::anywhere(errno, 4, 4));
            self.callees.push("@sets_errno(i32 NUMBER)".to_owned());
        }
        if self.chance(4) {
            let found = self.define("call ptr @find(i32 0) nounwind");
            self.addresses.push(Address::anywhere(found, 32, 16));
        }
        if self.chance(10) {
            let block = self.define("call noalias ptr @malloc(i64 16)");
            self.add_object(&block, 16, 8, true);
        }
        for local in locals {
            if self.chance(30) {
                self.lifetime("start", &local);
                self.marked.push(local.clone());
            }
            self.initialize(&local);
            // Listed twice, so that locals get more of the accesses.
            self.addresses.push(local);
        }
        if self.chance(3) {
            self.declare_record();
        }
        if self.chance(8) {
            self.declare_buffer();
        }
        if self.chance(self.style.scopes / 2) {
            self.declare_scopes();
        }
        for _ in 0..self.random.u32(1..3) {
            self.new_place(true);
        }
    }

    pub(super) fn declare_scopes(&mut self) {
        for list in [13, 14] {
            self.line(format!("call void @llvm.experimental.noalias.scope.decl(metadata !{list})"));
        }
    }

    pub(super) fn lifetime(&mut self, edge: &str, local: &Address) {
        self.line(format!("call void @llvm.lifetime.{edge}.p0(ptr {})", local.name));
    }

    pub(super) fn initialize(&mut self, local: &Address) {
        let Address { name, room, .. } = local;
        match self.random.u32(..5) {
            0 => self.line(format!("call void @llvm.memset.p0.i64(ptr {name}, i8 33, i64 {room}, i1 false)")),
            1 => self.line(format!("call void @llvm.memcpy.p0.p0.i64(ptr {name}, ptr @g, i64 {room}, i1 false)")),
            2 | 3 => {
                let ty = self.type_within(*room);
                for field in 0..(room / ty.size).min(4) {
                    let address = self.offset(local, field * ty.size);
                    let (place, value) = (Place { address, ty }, self.value(ty));
                    self.store_at(&place, &value);
                    self.places.push(place);
                }
            }
            _ => {}
        }
    }

    pub(super) fn type_within(&mut self, room: u64) -> Type {
        let ty = pick(&mut self.random, &self.types);
        [ty, I32].into_iter().find(|ty| ty.size <= room).unwrap_or(I8)
    }

    /// Any known address, with a leaning to the newest.
    pub(super) fn address(&mut self, writable: bool) -> Address {
        let usable: Vec<_> = self.addresses.iter().filter(|each| each.writable || !writable).cloned().collect();
        if self.chance(25) { usable[usable.len() - 1].clone() } else { self.pick(&usable) }
    }

    fn offset(&mut self, base: &Address, offset: u64) -> Address {
        if offset == 0 && self.chance(85) {
            return base.clone();
        }
        let (flag, from) = (self.pick(&["", "inbounds ", "inbounds ", "inbounds nuw "]), &base.name);
        let name = match self.random.u32(..10) {
            0 => {
                let outside = self.define(format!("getelementptr i8, ptr {from}, i64 {}", offset + 100));
                self.define(format!("getelementptr i8, ptr {outside}, i8 -100"))
            }
            1..4 if offset.is_multiple_of(4) => {
                let (element, field) = (offset / 8, offset / 4 % 2);
                self.define(format!("getelementptr {flag}{{ i32, float }}, ptr {from}, i32 {element}, i32 {field}"))
            }
            4 if offset == 0 => self.define(format!("bitcast ptr {from} to ptr")),
            _ => self.define(format!("getelementptr {flag}i8, ptr {from}, i64 {offset}")),
        };
        base.moved(name, offset, offset)
    }

    /// An address at which `size` bytes fit, usually a multiple of that size from `base`.
    pub(super) fn inside(&mut self, base: &Address, size: u64) -> Address {
        let offset = self.random.u64(..=base.room - size);
        let step = if self.chance(80) { size.max(1) } else { 1 };
        self.offset(base, offset / step * step)
    }

    fn new_place(&mut self, writable: bool) -> Place {
        let base = self.address(writable);
        let ty = self.type_within(base.room);
        let place = Place { address: self.inside(&base, ty.size), ty };
        self.places.push(place.clone());
        place
    }

    pub(super) fn place(&mut self, writable: bool) -> Place {
        let place = pick(&mut self.random, &self.places);
        let usable = place.address.writable || !writable;
        if usable && self.chance(self.style.familiar) { place } else { self.new_place(writable) }
    }

    /// What stands before and after the operands of a load or a store.
    fn decorations(&mut self, Place { address, ty }: &Place, ordered: &str) -> (String, String) {
        let atomic = ty.can_be_atomic() && address.align >= ty.size && self.chance(self.style.atomic);
        let volatile = self.chance(self.style.volatile);
        let before = format!("{}{}", if atomic { "atomic " } else { "" }, if volatile { "volatile " } else { "" });
        let ordering = match (atomic, self.style.atomic) {
            (false, _) => "",
            (true, 100) => " unordered",
            (true, _) => self.pick(&[" unordered", " monotonic", " seq_cst", ordered]),
        };
        let align = if !atomic && self.chance(20) { 1 } else { address.align };
        let mut after = format!("{ordering}, align {align}");
        if let Some(tag) = self.forced_tag {
            after += &format!(", !tbaa !{tag}");
        } else if let Some(object) = address.object.filter(|_| self.chance(self.style.type_tags)) {
            let usual = [4, 5, 6, 7, 3, 17][(object + self.types.len()) % 6];
            after += &format!(
                ", !tbaa !{}",
                if self.chance(if self.depth > 1 { 75 } else { 97 }) { usual } else { self.random.u32(3..8) }
            );
        }
        if let Some(object) = address.object.filter(|_| self.chance(self.style.scopes)) {
            after += &format!(", !alias.scope !{}, !noalias !{}", 13 + object % 2, 14 - object % 2);
        }
        (before, after)
    }

    pub(super) fn load_at(&mut self, place: &Place) -> String {
        let (before, mut after) = self.decorations(place, " acquire");
        if self.chance(self.style.promises) {
            after += match place.ty.name {
                "i32" => self.pick(&[", !range !15", ", !range !15, !noundef !16", ", !noundef !16"]),
                "ptr" => self.pick(&[", !nonnull !16", ", !nonnull !16, !noundef !16"]),
                _ => ", !noundef !16",
            };
        }
        self.define(format!("load {before}{}, ptr {}{after}", place.ty.name, place.address.name))
    }

    pub(super) fn store_at(&mut self, place: &Place, value: &str) {
        let (before, after) = self.decorations(place, " release");
        self.line(format!("store {before}{} {value}, ptr {}{after}", place.ty.name, place.address.name));
    }

    pub(super) fn load(&mut self) {
        let place = self.place(false);
        let value = self.load_at(&place);
        self.observe(value, place.ty);
    }

    pub(super) fn store(&mut self) {
        let place = self.place(true);
        let value = self.value(place.ty);
        self.store_at(&place, &value);
    }

    pub(super) fn update(&mut self) {
        let place = self.place(true);
        self.update_at(&place);
    }

    pub(super) fn update_at(&mut self, place: &Place) {
        let old = self.load_at(place);
        let new = self.changed(&old, place.ty);
        self.store_at(place, &new);
    }

    /// A load that is used only to be stored, perhaps twice and perhaps after a store in between.
    pub(super) fn copy_by_value(&mut self) {
        let source = self.place(false);
        let value = self.load_at(&source);
        for _ in 0..self.random.u32(1..3) {
            let base = self.address(true);
            if base.room >= source.ty.size && self.chance(90) {
                let place = Place { address: self.inside(&base, source.ty.size), ty: source.ty };
                self.store_at(&place, &value);
            } else {
                self.store();
            }
        }
    }

    /// A length of at most `room` bytes, and the operand that gives it or, now and then, less.
    fn length(&mut self, room: u64) -> (u64, String) {
        let most = if self.chance(50) { room } else { self.random.u64(..=room) };
        if self.chance(85) {
            return (most, most.to_string());
        }
        let narrow = self.below(most + 1);
        (most, self.define(format!("zext i32 {narrow} to i64")))
    }

    pub(super) fn copy(&mut self) {
        let (to, from) = (self.address(true), self.address(false));
        let (most, length) = self.length(to.room.min(from.room));
        let (to, from) = (self.inside(&to, most), self.inside(&from, most));
        let apart = to.object.zip(from.object).is_some_and(|(to, from)| to != from);
        let kind = if apart && self.chance(80) { "memcpy" } else { "memmove" };
        let operands = format!("ptr align {} {}, ptr align {} {}", to.align, to.name, from.align, from.name);
        let volatile = self.chance(self.style.volatile);
        self.line(format!("call void @llvm.{kind}.p0.p0.i64({operands}, i64 {length}, i1 {volatile})"));
    }

    pub(super) fn fill(&mut self) {
        let base = self.address(true);
        let (most, length) = self.length(base.room);
        let Address { name, align, .. } = self.inside(&base, most);
        let byte = if self.chance(30) { "0".to_owned() } else { self.value(I8) };
        let volatile = self.chance(self.style.volatile);
        self.line(format!(
            "call void @llvm.memset.p0.i64(ptr align {align} {name}, i8 {byte}, i64 {length}, i1 {volatile})"
        ));
    }

    /// Makes `address` known, and accesses it at once.
    pub(super) fn use_address(&mut self, address: Address) {
        let place = self.access(&address);
        self.places.push(place);
        self.addresses.push(address);
    }

    pub(super) fn access(&mut self, address: &Address) -> Place {
        let place = Place { ty: self.type_within(address.room), address: address.clone() };
        if address.writable && self.chance(50) {
            let value = self.value(place.ty);
            self.store_at(&place, &value);
        } else {
            let value = self.load_at(&place);
            self.observe(value, place.ty);
        }
        place
    }

    /// The address of some location, for a phi or a select.
    pub(super) fn some_address(&mut self) -> Address {
        if self.chance(50) { self.address(false) } else { self.place(false).address }
    }

    pub(super) fn choose_address(&mut self) {
        let (first, second) = (self.some_address(), self.some_address());
        let condition = if self.chance(4) { "undef".to_owned() } else { self.condition() };
        let name = self.define(format!("select i1 {condition}, ptr {}, ptr {}", first.name, second.name));
        self.use_address(first.either(&second, name));
    }

    pub(super) fn synchronize(&mut self) {
        let Address { name, room, align, .. } = self.address(true);
        let ordering = self.pick(&["acquire", "release", "acq_rel", "seq_cst", "monotonic"]);
        let name = if room >= 4 && align >= 4 && self.chance(50) { &name } else { "@h" };
        let old = match self.random.u32(..3) {
            0 if ordering != "monotonic" => return self.line(format!("fence {ordering}")),
            1 => {
                let pair = self.define(format!("cmpxchg ptr {name}, i32 %n, i32 %bits {ordering} monotonic, align 4"));
                self.define(format!("extractvalue {{ i32, i1 }} {pair}, 0"))
            }
            _ => {
                let operation = self.pick(&["add", "xchg", "or", "umax"]);
                self.define(format!("atomicrmw {operation} ptr {name}, i32 %n {ordering}, align 4"))
            }
        };
        self.observe(old, I32);
    }
}
