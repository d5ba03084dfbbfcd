//! The configurations that are compared: a compiler, its flags, and what becomes of the pragmas.

/// Every build starts from these flags; a later `-march` overrides this one.
pub const COMMON_FLAGS: [&str; 2] = ["-O3", "-march=native"];
const RESTRICT: &str = "-DRESTRICT=restrict";

pub const GCC: &str = "gcc";
pub const HLO: &str = "hlo";
pub const AUTO: &str = "auto";
const OPENBLAS: &str = "openblas";

#[derive(Clone, Copy, PartialEq)]
pub enum Pragmas {
    /// A peer: hlo-pp doesn't run.
    Ignored,
    AsWritten,
    /// All are replaced by one `auto` on the kernel function.
    Auto,
}

#[derive(Clone)]
pub struct Config {
    pub name: &'static str,
    pub compiler: &'static str,
    pub pragmas: Pragmas,
    /// The fastest of these counts.
    pub variants: Vec<Variant>,
    /// Beyond this size the gemm set leaves the configuration out, because it would take too long.
    pub largest_gemm: u32,
}

#[derive(Clone, Default)]
pub struct Variant {
    pub flags: Vec<String>,
    pub environment: Vec<(&'static str, &'static str)>,
}

impl Variant {
    fn new(flags: &[&str]) -> Variant {
        Variant { flags: flags.iter().map(|&flag| flag.to_owned()).collect(), environment: Vec::new() }
    }

    pub fn is_parallel(&self) -> bool {
        self.flags.iter().any(|flag| flag == "-fopenmp")
    }
}

impl Config {
    fn peer(name: &'static str, compiler: &'static str, flags: &[&str]) -> Config {
        Config { name, compiler, pragmas: Pragmas::Ignored, variants: vec![Variant::new(flags)], largest_gemm: 800 }
    }

    fn hlo(name: &'static str, compiler: &'static str, flags: &[&str]) -> Config {
        Config { pragmas: Pragmas::AsWritten, largest_gemm: u32::MAX, ..Config::peer(name, compiler, flags) }
    }

    fn polly(name: &'static str, compiler: &'static str) -> Config {
        let mut config = Config::peer(name, compiler, &["-mllvm", "-polly"]);
        config.variants.push(Variant::new(&[RESTRICT, "-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine"]));
        config
    }

    pub fn is_peer(&self) -> bool {
        self.pragmas == Pragmas::Ignored
    }

    /// The others' results and times are compared with a baseline's, so `--only` never leaves it out.
    pub fn is_baseline(&self) -> bool {
        [GCC, OPENBLAS].contains(&self.name)
    }

    pub fn with_flags(mut self, flags: &[&str]) -> Config {
        self.variants.iter_mut().for_each(|variant| variant.flags.extend(Variant::new(flags).flags));
        self
    }
}

/// Those of every set, the baseline first.
pub fn general() -> Vec<Config> {
    vec![
        Config::peer(GCC, "gcc", &[]),
        Config::peer("gcc-restrict", "gcc", &[RESTRICT]),
        Config::peer("graphite", "gcc", &["-floop-nest-optimize"]),
        Config::peer("clang", "clang-22", &[]),
        Config::polly("polly19", "clang-19"),
        Config::polly("polly22", "clang-22"),
        Config::hlo(HLO, "gcc", &[]),
        Config::hlo("hlo-clang", "clang-22", &[]),
        Config { pragmas: Pragmas::Auto, ..Config::hlo(AUTO, "gcc", &[]) },
    ]
}

/// Those of the gemm set alone. The macros choose a pragma in gemm/gemm.c.
pub fn gemm_only() -> Vec<Config> {
    let mid_sized = |name, flag| Config { largest_gemm: 1100, ..Config::hlo(name, "gcc", &[flag]) };
    let mut parallel = Config::hlo("parallel", "gcc", &["-fopenmp"]);
    parallel.variants[0].environment.push(("OMP_NUM_THREADS", "2"));
    vec![
        parallel,
        mid_sized("recipe", "-DRECIPE"),
        mid_sized("recipe-no-pack", "-DRECIPE_WITHOUT_PACK"),
        Config::peer("gcc-v3", "gcc", &["-march=x86-64-v3"]),
        mid_sized("hlo-v3", "-march=x86-64-v3"),
        Config::peer("gcc-x86-64", "gcc", &["-march=x86-64"]),
        mid_sized("hlo-x86-64", "-march=x86-64"),
    ]
}

/// OpenBLAS picks a slow kernel on a CPU that it doesn't know, so the widest that can run is tried as well.
pub fn openblas(widest_core: Option<&'static str>) -> Config {
    let own_choice = Variant { environment: vec![("OPENBLAS_NUM_THREADS", "1")], ..Variant::new(&["-DOPENBLAS"]) };
    let forced = widest_core.map(|core| {
        let mut variant = own_choice.clone();
        variant.environment.push(("OPENBLAS_CORETYPE", core));
        variant
    });
    let variants = std::iter::once(own_choice).chain(forced).collect();
    Config { variants, largest_gemm: u32::MAX, ..Config::peer(OPENBLAS, "gcc", &[]) }
}

pub fn names() -> Vec<&'static str> {
    general().iter().chain(&gemm_only()).map(|config| config.name).chain([OPENBLAS]).collect()
}
