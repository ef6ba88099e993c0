//! Brings the C library's functions and variables into a program as it uses them.

use std::rc::Rc;

use super::expression::string;
use super::tree::{Expr, ExprKind, Function, Origin};
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::check::types::{FunctionType, Scalar, Type};
use crate::libc;
use crate::source::Span;

impl Checker<'_> {
    /// The meaning of a name that the program has not declared, if it has one.
    pub(super) fn built_in_value(&mut self, name: &str, span: Span) -> Option<Expr> {
        Some(match name {
            "true" | "false" => Expr::integer(name == "true", Type::BOOL, span),
            "NULL" | "nullptr" => Expr::new(ExprKind::Zero, Type::Void.pointer_to(), span),
            "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" => {
                string(self.host[self.body.function?].name.clone().into(), span)
            }
            "stdin" | "stdout" | "stderr" | "errno" => {
                let getter = self.library_function(&format!("{name}_address"), span)?;
                let address = self.apply(getter, Vec::new(), span);
                if name == "errno" { self.dereference(address) } else { address }
            }
            _ => match libc::constant(name, self.types.target.system) {
                Some(value) => Expr::integer(value, Type::INT, span),
                None => self
                    .library_variable(name, span)
                    .or_else(|| self.library_function(name, span))?,
            },
        })
    }

    fn library_variable(&mut self, name: &str, span: Span) -> Option<Expr> {
        let (name, spelling) = libc::variable(name)?;
        let id = match self.linker.library.get(name) {
            Some(&Symbol::Global(id)) => id,
            _ => self.new_global(name, self.library_type(spelling)),
        };
        self.host[id].origin = Origin::Library;
        self.linker.library.insert(name.to_owned(), Symbol::Global(id));
        Some(Expr::new(ExprKind::Global(id), self.host[id].ty.clone(), span))
    }

    pub(super) fn library_function(&mut self, name: &str, span: Span) -> Option<Expr> {
        let target = self.types.target;
        let entry = libc::function(name, target.long_bytes)?.on(target.system);
        let entry = if target.has_mpi { entry.among_processes() } else { entry };
        let id = match self.linker.library.get(&entry.symbol) {
            Some(&Symbol::Function(id)) => id,
            _ => self.host.add_function(Function {
                name: entry.symbol.clone(),
                doc: None,
                ty: self.library_signature(&entry.signature),
                origin: if entry.is_in_runtime { Origin::Runtime } else { Origin::Library },
                is_static: false,
                definition: None,
            }),
        };
        self.linker.library.insert(entry.symbol, Symbol::Function(id));
        let ty = Type::Function(self.host[id].ty.clone()).pointer_to();
        Some(Expr::new(ExprKind::Function(id), ty, span))
    }

    /// Reads the notation of [`libc`]'s table: the result and then the parameters.
    fn library_signature(&self, signature: &str) -> Rc<FunctionType> {
        let mut types =
            signature.split(' ').filter(|word| *word != "...").map(|word| self.library_type(word));
        Rc::new(FunctionType {
            result: types.next().unwrap_or(Type::Void),
            parameters: types.collect(),
            is_variadic: signature.ends_with("..."),
            is_unspecified: false,
        })
    }

    fn library_type(&self, word: &str) -> Type {
        if let Some(pointee) = word.strip_suffix('*') {
            return self.library_type(pointee).pointer_to();
        }
        let target = self.types.target;
        Type::Scalar(match word {
            "void" => return Type::Void,
            "comparison" => {
                return Type::Function(self.library_signature("int void* void*")).pointer_to();
            }
            "action" => return Type::Function(self.library_signature("void")).pointer_to(),
            "handler" => return Type::Function(self.library_signature("void int")).pointer_to(),
            "char" => Scalar::Char,
            "int" => Scalar::Int,
            "ushort" => Scalar::UShort,
            "uint" => Scalar::UInt,
            "long" => Scalar::signed(target.library_long_bytes()),
            "ulong" => Scalar::unsigned(target.library_long_bytes()),
            "time" if !target.system.is_windows() => Scalar::signed(target.library_long_bytes()),
            "time" | "int64" => Scalar::Long,
            "uint64" => Scalar::ULong,
            "size" => Scalar::unsigned(target.pointer_bytes),
            "float" => Scalar::Float,
            "double" => Scalar::Double,
            tag => return self.scopes.tag(tag).cloned().unwrap_or(Type::Void),
        })
    }
}
