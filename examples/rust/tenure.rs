//! The part of Tenure's C API that the example uses, with safe wrappers.

use std::ffi::{c_char, c_int, c_uint, c_void, CStr, CString};
use std::marker::PhantomData;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{mem, ptr, slice};

type Handle = *mut c_void;

const ERROR: c_int = 0;
const EMIT_EXECUTABLE: c_int = 0;

#[repr(C)]
struct Diagnostic {
    severity: c_int,
    file: *const c_char,
    line: c_uint,
    column: c_uint,
    function: *const c_char,
    message: *const c_char,
    text: *const c_char,
}

#[repr(C)]
struct Source {
    name: *const c_char,
    contents: *const u8,
    size: usize,
    marks: *const c_void,
    mark_count: usize,
}

#[repr(C)]
struct Symbol {
    address: *const c_void,
    module: usize,
    signature: *const c_char,
}

#[link(name = "tenure-c")]
extern "C" {
    fn tenure_error_diagnostics(error: Handle, count: &mut usize) -> *const Diagnostic;
    fn tenure_destroy_error(error: Handle);
    fn tenure_create_compiler(driver: *const c_char) -> Handle;
    fn tenure_destroy_compiler(compiler: Handle);
    fn tenure_describe_collector(compiler: Handle, json: *const c_char) -> Handle;
    fn tenure_build(
        compiler: Handle,
        sources: &Source,
        count: usize,
        emit: c_int,
        output: *const c_char,
    ) -> Handle;
    fn tenure_create_jit(compiler: Handle, jit: &mut Handle) -> Handle;
    fn tenure_destroy_jit(jit: Handle);
    fn tenure_jit_add(jit: Handle, source: &Source, module: &mut usize) -> Handle;
    fn tenure_jit_remove(jit: Handle, modules: &usize, count: usize) -> Handle;
    fn tenure_jit_lookup(jit: Handle, name: *const c_char, symbol: *mut Symbol) -> Handle;
}

/// The text of each error.
pub type Result<T> = std::result::Result<T, Vec<String>>;

/// Takes ownership of what a function of the C API has returned.
unsafe fn outcome(error: Handle) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    let mut count = 0;
    let first = tenure_error_diagnostics(error, &mut count);
    let texts = slice::from_raw_parts(first, count)
        .iter()
        .filter(|each| each.severity == ERROR)
        .map(|each| CStr::from_ptr(each.text).to_string_lossy().into_owned())
        .collect();
    tenure_destroy_error(error);
    Err(texts)
}

fn c_string(text: impl Into<Vec<u8>>) -> Result<CString> {
    CString::new(text).map_err(|error| vec![error.to_string()])
}

fn llvm_source(text: &str) -> Source {
    Source {
        name: b"program.ll\0".as_ptr().cast(),
        contents: text.as_ptr(),
        size: text.len(),
        marks: ptr::null(),
        mark_count: 0,
    }
}

pub struct Compiler(Handle);

impl Compiler {
    /// `description` is a collector's, in JSON.
    pub fn new(description: &str) -> Result<Self> {
        let compiler = Compiler(unsafe { tenure_create_compiler(ptr::null()) });
        let json = c_string(description)?;
        unsafe { outcome(tenure_describe_collector(compiler.0, json.as_ptr())) }?;
        Ok(compiler)
    }

    pub fn build(&self, ir: &str, output: &Path) -> Result<()> {
        let (source, path) = (llvm_source(ir), c_string(output.as_os_str().as_bytes())?);
        let error = unsafe { tenure_build(self.0, &source, 1, EMIT_EXECUTABLE, path.as_ptr()) };
        unsafe { outcome(error) }
    }

    pub fn jit(&self) -> Result<Jit> {
        let mut jit = ptr::null_mut();
        unsafe { outcome(tenure_create_jit(self.0, &mut jit)) }?;
        Ok(Jit(jit))
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        unsafe { tenure_destroy_compiler(self.0) }
    }
}

pub struct Jit(Handle);
pub struct Module(usize);

/// It borrows its JIT, so no module can be removed while it exists.
pub struct Function<'jit>(extern "C" fn() -> i64, PhantomData<&'jit Jit>);

impl Function<'_> {
    /// # Safety
    ///
    /// Tenure checks how IR uses references, and not that it stays inside its objects.
    pub unsafe fn call(&self) -> i64 {
        self.0()
    }
}

impl Jit {
    pub fn add(&self, ir: &str) -> Result<Module> {
        let mut module = 0;
        unsafe { outcome(tenure_jit_add(self.0, &llvm_source(ir), &mut module)) }?;
        Ok(Module(module))
    }

    pub fn remove(&mut self, module: Module) -> Result<()> {
        unsafe { outcome(tenure_jit_remove(self.0, &module.0, 1)) }
    }

    pub fn function(&self, name: &str) -> Result<Function<'_>> {
        let c_name = c_string(name)?;
        unsafe {
            let mut symbol: Symbol = mem::zeroed();
            outcome(tenure_jit_lookup(self.0, c_name.as_ptr(), &mut symbol))?;
            if CStr::from_ptr(symbol.signature).to_bytes() != b"i64 ()" {
                return Err(vec![format!("'{name}' is not of the type i64 ()")]);
            }
            let address = mem::transmute::<*const c_void, extern "C" fn() -> i64>(symbol.address);
            Ok(Function(address, PhantomData))
        }
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        unsafe { tenure_destroy_jit(self.0) }
    }
}
