//! The ways in which an address travels: through other values, through memory, through calls, and out of the function.

use super::Builder;
use super::memory::Address;
use super::values::I32;

impl Builder {
    fn integer_of_pointer_width(&self) -> String {
        format!("i{}", 8 * self.target.pointer_size)
    }

    /// The same address, by a way that an analysis may lose track of.
    pub(super) fn twin(&mut self, address: &Address) -> Address {
        let name = match self.random.u32(..10) {
            0..4 => self.through_value(&address.name),
            4..7 => self.through_memory(&address.name),
            7 => self.round_the_address_space(&address.name),
            8 => {
                let (other, condition) = (self.some_address(), self.condition());
                let name = self.define(format!("select i1 {condition}, ptr {}, ptr {}", address.name, other.name));
                return address.either(&other, name);
            }
            _ => {
                let callee = self.pick(&["@same", "@same_again", "@hands_back"]);
                self.define(format!("call ptr {callee}(ptr {})", address.name))
            }
        };
        Address { name, ..address.clone() }
    }

    pub(super) fn use_twin(&mut self) {
        let address = self.some_address();
        let twin = self.twin(&address);
        self.use_address(twin);
    }

    /// A value that holds the pointer, with its type, and the instruction that gets the pointer out of `VALUE` again.
    fn wrap(&mut self, pointer: &str) -> (String, String, String) {
        let integer = self.integer_of_pointer_width();
        let (ty, wrap, unwrap) = self.pick(&[
            ("INTEGER", "ptrtoint ptr POINTER to INTEGER", "inttoptr INTEGER VALUE to ptr"),
            ("INTEGER", "ptrtoint ptr POINTER to INTEGER", "inttoptr INTEGER VALUE to ptr"),
            ("{ ptr }", "insertvalue { ptr } poison, ptr POINTER, 0", "extractvalue { ptr } VALUE, 0"),
            (
                "<1 x ptr>",
                "insertelement <1 x ptr> poison, ptr POINTER, i32 0",
                "extractelement <1 x ptr> VALUE, i32 0",
            ),
            (
                "<1 x ptr>",
                "getelementptr i8, ptr POINTER, <1 x i32> zeroinitializer",
                "extractelement <1 x ptr> VALUE, i32 0",
            ),
            ("ptr", "freeze ptr POINTER", "bitcast ptr VALUE to ptr"),
            (
                "ptr addrspace(2)",
                "addrspacecast ptr POINTER to ptr addrspace(2)",
                "addrspacecast ptr addrspace(2) VALUE to ptr",
            ),
            ("ptr", "call ptr @llvm.ptrmask.p0.INTEGER(ptr POINTER, INTEGER -1)", "bitcast ptr VALUE to ptr"),
            ("ptr", "call ptr @llvm.launder.invariant.group.p0(ptr POINTER)", "bitcast ptr VALUE to ptr"),
        ]);
        let spell = |text: &str| text.replace("INTEGER", &integer).replace("POINTER", pointer);
        (self.define(spell(wrap)), spell(ty), spell(unwrap))
    }

    fn through_value(&mut self, pointer: &str) -> String {
        let (mut value, ty, unwrap) = self.wrap(pointer);
        if ty.starts_with('i') && self.chance(30) {
            let operation = self.pick(&["add", "or", "xor", "sub"]);
            value = self.define(format!("{operation} {ty} {value}, 0"));
        }
        self.define(unwrap.replace("VALUE", &value))
    }

    fn through_memory(&mut self, pointer: &str) -> String {
        let slot = self.pick(&["@escaped", "%spare", "%spare"]);
        self.has_spare |= slot == "%spare";
        self.put(pointer, slot);
        match self.random.u32(..6) {
            0 if slot == "@escaped" => self.define("call ptr @fetch()"),
            1 => self.define(format!("atomicrmw xchg ptr {slot}, ptr null monotonic, align 8")),
            _ => self.define(format!("load ptr, ptr {slot}, align 8")),
        }
    }

    /// Leaves the pointer in memory.
    fn put(&mut self, pointer: &str, slot: &str) {
        match self.random.u32(..10) {
            0 => _ = self.define(format!("atomicrmw xchg ptr {slot}, ptr {pointer} monotonic, align 8")),
            1 => {
                self.line(format!("store ptr null, ptr {slot}, align 8"));
                self.define(format!("cmpxchg ptr {slot}, ptr null, ptr {pointer} monotonic monotonic, align 8"));
            }
            2 | 3 => {
                let (value, ty, _) = self.wrap(pointer);
                self.line(format!("store {ty} {value}, ptr {slot}, align 8"));
            }
            4 | 5 if slot == "@escaped" => {
                let promise = self.pick(&["", "", "readnone "]);
                self.define(format!("call i32 @stash(ptr {promise}{pointer})"));
            }
            _ => self.line(format!("store ptr {pointer}, ptr {slot}, align 8")),
        }
    }

    /// Two steps of half the range of an index come back to where they began.
    fn round_the_address_space(&mut self, pointer: &str) -> String {
        let is_cast = self.target.pointer_size > 4 && self.chance(70);
        let (ty, bits) = if is_cast { ("ptr addrspace(271)", 32) } else { ("ptr", 8 * self.target.pointer_size) };
        let mut name = pointer.to_owned();
        if is_cast {
            name = self.define(format!("addrspacecast ptr {name} to {ty}"));
        }
        for _ in 0..2 {
            name = self.define(format!("getelementptr i8, {ty} {name}, i{bits} -{}", 1_u64 << (bits - 1)));
        }
        if is_cast { self.define(format!("addrspacecast {ty} {name} to ptr")) } else { name }
    }

    /// Stores an address, perhaps within its own object, and goes on with what it loads back.
    pub(super) fn pass_address_through_object(&mut self) {
        let (holder, address) = (self.address(true), self.some_address());
        if holder.room >= self.target.pointer_size {
            let slot = self.inside(&holder, self.target.pointer_size);
            let address = if self.chance(25) { holder } else { address };
            self.line(format!("store ptr {}, ptr {}, align {}", address.name, slot.name, slot.align));
            let name = self.define(format!("load ptr, ptr {}, align {}", slot.name, slot.align));
            self.use_address(Address { name, ..address });
        }
    }

    /// Looks at where an object is, and not at what it holds.
    pub(super) fn inspect_address(&mut self) {
        let (address, other) = (self.some_address(), self.some_address());
        if self.chance(30) {
            let (integer, cast) = (self.integer_of_pointer_width(), self.pick(&["ptrtoint", "ptrtoaddr"]));
            let field = self.inside(&address, 1);
            let [from, to] = [address, field].map(|end| self.define(format!("{cast} ptr {} to {integer}", end.name)));
            let distance = self.define(format!("sub {integer} {to}, {from}"));
            let number = self.resize(&distance, 8 * self.target.pointer_size as u32, 32);
            return self.observe(number, I32);
        }
        let ordered = address.object.is_some() && address.object == other.object && self.chance(50);
        let predicate = if ordered { "ult" } else { self.pick(&["eq", "ne"]) };
        let other = if self.chance(20) { "null" } else { &other.name };
        let answer = self.define(format!("icmp {predicate} ptr {}, {other}", address.name));
        let number = self.define(format!("zext i1 {answer} to i32"));
        self.observe(number, I32);
    }

    pub(super) fn capture(&mut self) {
        let address = self.address(true);
        self.hand_out(&address);
    }

    /// Lets code outside the function have an address.
    pub(super) fn hand_out(&mut self, Address { name, .. }: &Address) {
        match self.random.u32(..6) {
            0..3 => self.put(name, "@escaped"),
            3 => _ = self.define(format!("call i32 @reads_and_keeps(ptr {name})")),
            _ => self.line(format!("call void @keep(ptr {name})")),
        }
    }
}
