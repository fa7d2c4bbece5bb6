//! A location that is worth keeping in a register, beside one thing that may forbid it.
//!
//! Independent statements seldom line up like this, and most rules are there to tell when they do.

use super::Builder;
use super::memory::{Address, Place};
use super::values::{I32, PUNS};

/// The type tags of an `int` and a `float`.
const UNRELATED_TAGS: [u32; 2] = [4, 5];

impl Builder {
    pub(super) fn contested_loop(&mut self) {
        if self.loops.len() >= 3 {
            return self.update();
        }
        let place = self.place(true);
        let twin = self.chance(35).then(|| self.twin(&place.address));
        match self.random.u32(..8) {
            0 | 1 => self.hand_out(&place.address),
            2 => self.rival(&place, None),
            _ => {}
        }
        let (tags, rival_is_first) = (self.chance(25).then_some(UNRELATED_TAGS), self.chance(50));
        self.loop_around(|this| {
            for is_rival in [rival_is_first, !rival_is_first] {
                this.forced_tag = tags.map(|tags| tags[usize::from(is_rival)]);
                let part = |this: &mut Self| match is_rival {
                    true => this.rival(&place, twin.as_ref()),
                    false => this.contender(&place),
                };
                match this.chance(25).then(|| this.condition()) {
                    Some(condition) => this.only_if(&condition, part),
                    None => part(this),
                }
            }
            this.forced_tag = None;
        });
        match self.random.u32(..8) {
            0..3 => {
                let value = self.load_at(&place);
                self.observe(value, place.ty);
            }
            3 => self.hand_out(&place.address),
            4 | 5 => {
                self.update_at(&place);
                self.define("call i32 @anything()");
            }
            _ => {}
        }
    }

    fn contender(&mut self, place: &Place) {
        match self.random.u32(..3) {
            0 => self.update_at(place),
            1 => {
                let value = self.value(place.ty);
                self.store_at(place, &value);
            }
            _ => {
                let value = self.load_at(place);
                self.observe(value, place.ty);
            }
        }
    }

    fn rival(&mut self, place: &Place, twin: Option<&Address>) {
        if let Some(twin) = twin {
            self.access(twin);
            return;
        }
        match self.random.u32(..20) {
            0..7 => {
                let call = self.any_call();
                let call = self.with_arguments(&call, Some(&place.address));
                self.call_with(&call);
            }
            7..9 => self.invoke(),
            9 => self.synchronize(),
            10 | 19 => self.signal(),
            11 => self.set_jump(),
            12..16 if self.style.is_coroutine => self.suspend(),
            12 => {
                let twin = self.twin(&place.address);
                self.access(&twin);
            }
            13 => self.leave(),
            _ => {
                let other = self.address(false);
                self.access(&other);
            }
        }
    }

    /// An ordered load or store of a flag.
    fn signal(&mut self) {
        let tag = self.forced_tag.map_or(String::new(), |tag| format!(", !tbaa !{tag}"));
        let ordering = self.pick(&["", "", "seq_cst", "monotonic"]);
        let or = |usual| if ordering.is_empty() { usual } else { ordering };
        if self.chance(50) {
            return self.line(format!("store atomic i32 1, ptr @flag {}, align 4{tag}", or("release")));
        }
        let value = self.define(format!("load atomic i32, ptr @flag {}, align 4{tag}", or("acquire")));
        self.observe(value, I32);
    }

    /// A union: its bytes are stored as one of two types, and loaded as either.
    pub(super) fn pun(&mut self) {
        let (base, mut types) = (self.address(true), self.pick(PUNS));
        if base.room < types[0].size {
            return;
        }
        self.random.shuffle(&mut types);
        let address = self.inside(&base, types[0].size);
        let places = types.map(|ty| Place { address: address.clone(), ty });
        let mut arms = places.iter().cycle();
        self.two_arms(|this| {
            if let Some(place) = arms.next() {
                let value = this.value(place.ty);
                this.store_at(place, &value);
            }
        });
        let place = self.pick(&places);
        let value = self.load_at(&place);
        self.observe(value, place.ty);
    }
}
