//! The generator's less usual objects: those that die and come back, are made late, or point into themselves.

use super::Builder;
use super::memory::{Address, Place};

impl Builder {
    pub(super) fn restart_lifetime(&mut self) {
        if let Some(local) = self.random.choice(&self.marked).cloned() {
            self.lifetime("end", &local);
            self.lifetime("start", &local);
            self.initialize(&local);
        }
    }

    /// On some runs a local is dead during a loop, and just on those the loop does not store to it.
    pub(super) fn use_after_lifetime(&mut self) {
        let Some(local) = self.random.choice(&self.marked).cloned() else { return };
        let place = Place { ty: self.type_within(local.room), address: local.clone() };
        let (ends, lives) = ("%c", self.define("xor i1 %c, true"));
        self.only_if(ends, |this| this.lifetime("end", &local));
        self.loop_around(|this| {
            this.only_if(&lives, |this| {
                let value = this.value(place.ty);
                this.store_at(&place, &value);
            });
        });
        self.only_if(ends, |this| this.lifetime("start", &local));
    }

    pub(super) fn allocate_late(&mut self) {
        let count = self.pick(&["", ", i32 2"]);
        let name = self.define(format!("alloca [16 x i8]{count}, align 8"));
        let local = self.add_object(&name, 16, 8, true);
        self.initialize(&local);
        self.use_address(local);
    }

    /// An array starts just after a byte that is kept apart, so its slot is less aligned than its elements are.
    pub(super) fn declare_record(&mut self) {
        let record = self.fresh("%record");
        self.line(format!("{record} = alloca [32 x i8], align 8"));
        self.line(format!("call void @llvm.memset.p0.i64(ptr {record}, i8 5, i64 32, i1 false)"));
        self.line(format!("store i8 1, ptr {record}, align 8"));
        let (array, index) = (self.define(format!("getelementptr inbounds i8, ptr {record}, i32 1")), self.below(14));
        let element = self.define(format!("getelementptr inbounds i16, ptr {array}, i32 {index}"));
        let name = self.define(format!("getelementptr inbounds i8, ptr {element}, i32 1"));
        self.access(&Address::anywhere(name, 2, 2));
        if self.chance(50) {
            self.line(format!("store i16 2, ptr {array}, align 1"));
            let field = self.define(format!("getelementptr inbounds i8, ptr {record}, i32 2"));
            let name = self.define(format!("select i1 %c, ptr {field}, ptr @h"));
            self.line(format!("store volatile i16 3, ptr {name}, align 2"));
        }
    }

    /// A small buffer: a pointer, and after it the bytes that it points to. Other statements know only those bytes.
    pub(super) fn declare_buffer(&mut self) {
        let holder = self.fresh("%buffer");
        self.line(format!("{holder} = alloca [3 x i64], align 8"));
        let name = format!("{holder}.inline");
        self.line(format!("{name} = getelementptr inbounds i8, ptr {holder}, i32 8"));
        self.line(format!("store ptr {name}, ptr {holder}, align 8"));
        let inline = self.add_object(&name, 16, 8, true);
        self.initialize(&inline);
        self.buffer = Some(holder);
        self.statements.extend([Self::use_buffer as super::Statement; 4]);
    }

    /// Goes through the buffer's pointer, which now and then is sent elsewhere first.
    fn use_buffer(&mut self) {
        let Some(holder) = self.buffer.clone() else { return };
        let inline = self.addresses.iter().find(|each| each.name == format!("{holder}.inline")).cloned();
        let other = match inline.filter(|_| self.chance(50)) {
            Some(inline) => self.inside(&inline, 8),
            None => self.address(true),
        };
        if other.room >= 8 && other.align >= 8 && self.chance(15) {
            self.line(format!("store ptr {}, ptr {holder}, align 8", other.name));
        }
        let name = self.define(format!("load ptr, ptr {holder}, align 8"));
        let data = Address::anywhere(name, 8, 8);
        let size = self.type_within(data.room).size;
        let field = self.inside(&data, size);
        self.use_address(field);
    }
}
