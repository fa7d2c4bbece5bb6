pub struct Sink {
    pub bytes: Vec<u8>,
    pub at: usize,
}

impl Sink {
    #[inline(never)]
    pub fn fill(&mut self, data: &[u8]) {
        for &byte in data {
            self.bytes[self.at] = byte;
            self.at += usize::from(byte & 1);
        }
    }
}
