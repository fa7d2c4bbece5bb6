//! Tokens.

use logos::{FilterResult, Lexer, Logos};

use super::scanning::length_until;
use super::spelling::readable;
use crate::ir::Span;

/// Keywords that the grammar treats alike share a kind. Those that it need not know are words.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
// Padding in a token would make each copy of it stall.
#[repr(u32)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n]+")]
pub enum Kind {
    /// Text that is no token. Comments are listed here because they yield none.
    #[token(";", line_comment)]
    #[token("/*", block_comment)]
    Invalid,
    /// A bracket that is nested too deeply.
    TooDeep,
    /// These four tell the grammar what to parse.
    StartItem,
    StartNode,
    StartBody,
    StartStatements,
    /// `%name =`; the span is that of the name.
    Result,
    /// `, !kind`; the span is that of the kind.
    Attachment,
    /// The attributes of a pointer, spelled as some earlier ones were.
    KnownAttributes,
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*", priority = 1)]
    Word,
    #[regex("[-a-zA-Z$._0-9]+:")]
    Label,
    #[regex("-?[0-9]+|[us]0x[0-9a-fA-F]+", priority = 3)]
    Integer,
    #[regex(r"[-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?|0x[KLMHR]?[0-9a-fA-F]+")]
    Float,
    #[token("\"", string_or_label)]
    String,
    #[token("c\"", string)]
    Bytes,
    #[regex("%([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+)")]
    #[token("%\"", string)]
    Local,
    #[regex("@([-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+)")]
    #[token("@\"", string)]
    Global,
    #[regex(r"\$[-a-zA-Z$._0-9]+")]
    #[token("$\"", string)]
    Comdat,
    #[regex("#[0-9]+")]
    Group,
    #[regex("#dbg_[a-z_]+")]
    DebugRecord,
    #[regex("![0-9]+")]
    NodeNumber,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    NodeName,
    /// As in `!DILocation(`, with the parenthesis.
    #[regex(r"![a-zA-Z]+[ \t]*\(")]
    NodeOpen,
    #[regex(r"\^[0-9]+")]
    Summary,
    /// Only a summary has a colon apart from its name.
    #[token(":")]
    Colon,
    #[regex("i[0-9]+|half|bfloat|float|double|x86_fp80|fp128|ppc_fp128|token|x86_amx|x86_mmx", priority = 3)]
    Primitive,
    #[token("!")]
    Bang,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("...")]
    Ellipsis,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    #[regex("true|false|null|none|undef|poison|zeroinitializer", priority = 3)]
    Literal,
    #[regex("add|sub|mul|udiv|sdiv|urem|srem|shl|lshr|ashr|and|or|xor|fadd|fsub|fmul|fdiv|frem", priority = 3)]
    Binary,
    #[regex(
        "trunc|zext|sext|fptrunc|fpext|fptoui|fptosi|uitofp|sitofp|ptrtoint|ptrtoaddr|inttoptr|bitcast|addrspacecast",
        priority = 3
    )]
    Cast,
    #[regex("icmp|fcmp", priority = 3)]
    Comparison,
    #[regex("fneg|freeze|select|extractelement|insertelement|shufflevector", priority = 3)]
    Operator,
    #[regex("store|cmpxchg|atomicrmw", priority = 3)]
    Store,
    #[regex("catchpad|cleanuppad", priority = 3)]
    Pad,
    #[regex("catch|filter", priority = 3)]
    Clause,
    #[regex("tail|musttail|notail", priority = 3)]
    Tail,
    #[regex("global|constant", priority = 3)]
    Variable,
    #[regex("personality|prefix|prologue", priority = 3)]
    FunctionData,
    #[regex("no_cfi|dso_local_equivalent", priority = 3)]
    Wrapper,
    #[token("addrspace")]
    Addrspace,
    #[token("alias")]
    Alias,
    #[token("align")]
    Align,
    #[token("alloca")]
    Alloca,
    #[token("asm")]
    Asm,
    #[token("attributes")]
    Attributes,
    #[token("blockaddress")]
    Blockaddress,
    #[token("br")]
    Br,
    #[token("call")]
    Call,
    #[token("callbr")]
    Callbr,
    #[token("caller")]
    Caller,
    #[token("catchret")]
    Catchret,
    #[token("catchswitch")]
    Catchswitch,
    #[token("cc")]
    Cc,
    #[token("cleanup")]
    Cleanup,
    #[token("cleanupret")]
    Cleanupret,
    #[token("declare")]
    Declare,
    #[token("define")]
    Define,
    #[token("deplibs")]
    Deplibs,
    #[token("distinct")]
    Distinct,
    #[token("extractvalue")]
    Extractvalue,
    #[token("fence")]
    Fence,
    #[token("from")]
    From,
    #[token("getelementptr")]
    Getelementptr,
    #[token("ifunc")]
    Ifunc,
    #[token("indirectbr")]
    Indirectbr,
    #[token("inrange")]
    Inrange,
    #[token("insertvalue")]
    Insertvalue,
    #[token("invoke")]
    Invoke,
    #[token("landingpad")]
    Landingpad,
    #[token("load")]
    Load,
    #[token("metadata")]
    Metadata,
    #[token("module")]
    Module,
    #[token("opaque")]
    Opaque,
    #[token("phi")]
    Phi,
    #[token("ptr")]
    Ptr,
    #[token("ptrauth")]
    Ptrauth,
    #[token("resume")]
    Resume,
    #[token("ret")]
    Ret,
    #[token("source_filename")]
    SourceFilename,
    #[token("splat")]
    Splat,
    #[token("switch")]
    Switch,
    #[token("syncscope")]
    Syncscope,
    #[token("target")]
    Target,
    #[token("to")]
    To,
    #[token("type")]
    Type,
    #[token("unreachable")]
    Unreachable,
    #[token("unwind")]
    Unwind,
    #[token("uselistorder")]
    Uselistorder,
    #[token("uselistorder_bb")]
    UselistorderBb,
    #[token("va_arg")]
    VaArg,
    #[token("void")]
    Void,
    #[token("vscale")]
    Vscale,
    #[token("within")]
    Within,
    #[token("x", priority = 3)]
    X,
    #[token("label")]
    LabelType,
}

fn line_comment(lexer: &mut Lexer<Kind>) -> logos::Skip {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr(b'\n', rest).unwrap_or(rest.len()));
    logos::Skip
}

fn block_comment(lexer: &mut Lexer<Kind>) -> FilterResult<(), ()> {
    let Some(length) = memchr::memmem::find(lexer.remainder(), b"*/") else { return FilterResult::Error(()) };
    lexer.bump(length + 2);
    FilterResult::Skip
}

fn string(lexer: &mut Lexer<Kind>) -> bool {
    memchr::memchr(b'"', lexer.remainder()).map(|length| lexer.bump(length + 1)).is_some()
}

fn string_or_label(lexer: &mut Lexer<Kind>) -> Kind {
    if !string(lexer) {
        Kind::Invalid
    } else if lexer.remainder().starts_with(b":") {
        lexer.bump(1);
        Kind::Label
    } else {
        Kind::String
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The tokens in a span of the text.
pub struct Lexemes<'a>(Lexer<'a, Kind>);

impl<'a> Lexemes<'a> {
    pub fn new(text: &'a [u8], span: Span) -> Self {
        let mut lexer = Kind::lexer(&text[..span.end as usize]);
        lexer.bump(span.start as usize);
        Self(lexer)
    }

    /// Takes the words between here and the next name, if they have one space on each side and `wanted` accepts them.
    pub fn words_before_name(&mut self, wanted: impl FnOnce(&[u8]) -> bool) -> Option<Span> {
        const LONGEST: usize = 256;
        let rest = self.0.remainder();
        let rest = &rest[..rest.len().min(LONGEST)];
        let name = length_until(rest, |bytes| bytes.among(b"%@"));
        let words = rest[..name].strip_prefix(b" ")?.strip_suffix(b" ")?;
        (name < rest.len() && wanted(words)).then(|| {
            let start = self.0.span().end + 1;
            self.0.bump(1 + words.len());
            Span::new(start as u32, (start + words.len()) as u32)
        })
    }
}

impl Iterator for Lexemes<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        // One space parts most tokens, and skipping it here spares the lexer a second start.
        if self.0.remainder().starts_with(b" ") {
            self.0.bump(1);
        }
        let (kind, range) = (self.0.next()?.unwrap_or(Kind::Invalid), self.0.span());
        Some(Token { kind, span: Span::new(range.start as u32, range.end as u32) })
    }
}

/// The name that an instruction's text gives its result, and the text after the `=`.
pub fn defined_name(instruction: &[u8]) -> Option<(String, &[u8])> {
    let mut tokens = Lexemes::new(instruction, Span::new(0, instruction.len() as u32));
    let (name, equals) = (tokens.next()?, tokens.next()?);
    let rest = instruction[equals.span.end as usize..].trim_ascii_start();
    ((name.kind, equals.kind) == (Kind::Local, Kind::Equals)).then(|| (readable(&instruction[name.span.range()]), rest))
}

/// The tokens in a span of the text, with a view of the next.
pub struct Scanner<'a> {
    lexemes: Lexemes<'a>,
    pub upcoming: Option<Token>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], span: Span) -> Self {
        let mut lexemes = Lexemes::new(text, span);
        Self { upcoming: lexemes.next(), lexemes }
    }

    pub fn is_at(&self, kind: Kind) -> bool {
        self.upcoming.is_some_and(|token| token.kind == kind)
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        std::mem::replace(&mut self.upcoming, self.lexemes.next())
    }
}
