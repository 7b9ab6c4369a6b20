"""All that grnkit knows of layouts: what each heading means, in its many spellings.

Letter case, spaces and punctuation never matter, so spellings are listed as ``plain`` gives them.
To teach grnkit a new heading, add it here.
"""

import re
from collections.abc import Collection, Sequence

import numpy as np

from grnkit.core import Array, Bools, InputError, did_you_mean

_PUNCTUATION = re.compile(r"[\W_]+")
# SDRF writes Characteristics[time] and Factor Value[time], and GEOquery time:ch1.
_WRAPPED = re.compile(r"\s*(?:characteristics|factor\s*value)\s*\[(.+)\]\s*|(.+)[:.]ch[12]", re.IGNORECASE)


def plain(heading: object) -> str:
    wrapped = _WRAPPED.fullmatch(str(heading))
    return _PUNCTUATION.sub("", wrapped[1] or wrapped[2] if wrapped else str(heading)).lower()


def tokens(heading: str) -> list[str]:
    return _PUNCTUATION.sub(" ", heading).lower().split()


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Columns that name things.

GENE_ID = words(
    "gene genes geneid geneids ensembl ensemblid ensemblgene ensemblgeneid ensemblgeneidversion ensgene"
    " genestableid genestableidversion entrez entrezid entrezgene entrezgeneid ncbigeneid probe probes"
    " probeid probeset probesetid probename idref orf yorf locus locustag locusid feature featureid"
    " transcript transcriptid targetid trackingid refseq systematicname agi locusnum mirna mirnaid proteinid"
)
SYMBOL = words(
    "symbol symbols genesymbol genesymbols genename genenames externalgenename hgncsymbol mgisymbol"
    " hugosymbol geneshortname featurename preferredname approvedsymbol identifier"
)
SAMPLE_ID = words(
    "sample samples sampleid sampleids samplename samplenames cell cells cellid cellname barcode cellbarcode"
    " condname obsnames sourcename"
)
EITHER_ID = words("id ids name names index rownames rowname unnamed0") | {""}
NAMING = GENE_ID | SYMBOL | SAMPLE_ID | EITHER_ID
# In a long table these too name the genes, or the samples.
LONG_GENE = re.compile(
    r"(gene|probe|locus|transcript|mirna|protein|orf|assay|target|detector|primer|analyte)(id|name|symbol|gene)?"
)
LONG_SAMPLE = re.compile(r"(sample|library|lib|run|array|chip|specimen|gsm)(id|name|accession)?")

GENE_NAMES = re.compile(
    r"ENS[A-Z]*[GT]\d{6,}.*|FBgn\d{7}|WBGene\d{8}|AT[1-5CM]G\d{5}.*|Y[A-P][LR]\d{3}[WC].*|[NX][MR]_\d{6,}.*"
    r"|ILMN_\d+|.+_at|A_\d+_P\d+|SP[ABC][CP]\w+\.\d+c?"
)
ACCESSION = re.compile(r"GSM\d+|[SED]R[RXS]\d{6,}|SAM[NED]A?\d+")
SAMPLE_NAMES = re.compile(
    rf"({ACCESSION.pattern}).*|TCGA-.+|GTEX-.+|(.*[\W_])?[ACGT]{{12,}}([\W_].*)?"
    r"|(?i:.+\.(bam|sam|cram|cel)(\.gz)?)"
)
NUMBERED_SAMPLES = re.compile(r"(sample|cell)[ _.-]?\d+", re.IGNORECASE)

# Columns beside the samples that describe a gene, and may well hold numbers.

GENE_DESCRIPTION = words("description chr strand chromosome accession codeclass biotype genebiotype")
GENE_ANNOTATION = GENE_DESCRIPTION | words(
    "chrom chromosomename seqname seqnames seqid contig start end stop width length len level tsl exons"
    " genelength effectivelength efflength transcriptlength exonlength genestart geneend startposition"
    " endposition genestartbp geneendbp txstart txend tss position gc gccontent percentgc taxid taxonomyid"
    " genedescription annotation genetype genetitle product gi gweight gorder coverage isopct stat statistic"
    " mean average median sum total sd stdev variance cluster module rank score min max dispersion amplitude"
    " controltype copies nexons gcpercent membership bonferroni ratio sig significant"
)
# The results of a test, alone or within a heading such as padj_KO_vs_WT. It is matched against ``tokens``.
STATISTIC = re.compile(
    r"\b([pq] ?val(ue)?s?|p ?adj(usted)?|adj ?p(val)?|fdr|fwer|bh q|log ?2? ?(fc|fold ?change)|fold ?change"
    r"|lfc|lfcse|base ?mean[ab]?|ave ?expr|^log ?cpm$|(conf|ci) (lo|low|lower|hi|high|upper)|^ci [lr]$"
    r"|std ?(err|dev)|stderror|nbeads|narrays|^(no|number) of"
    r"|[tfz] ?(stat|statistic|score|value)$)\b"
)
SHORT_STATISTIC = words("t b f z p q lr se fc cv")  # statistics beside others; by themselves, samples

# What was measured, alone or around a sample's name, as in wt_1_FPKM. The first is preferred.
QUANTITIES = {
    "counts": words("count counts readcount readcounts rawcount rawcounts reads numreads unstranded umis"),
    "per million": words("tpm cpm fpkm rpkm"),
    "cycles": words("ct cq cp crt dct dcq ddct ddcq deltact deltacq δct δδct c\u0442"),
    "raw": words("raw read est expected"),
    "log": words("log log2 log10 ln vst vsd rlog rld logcpm logtpm logcounts log2cpm log2tpm log2fpkm"),
    "level": words("value values expression expr level abundance intensity signal"),
    "normalised": words("norm normalized normalised normcount normcounts scaled tmm"),
    "mean": words("mean avg average median"),
    "spread": words("sd se sem std cv var err error"),
    "annotation": words("length len eff effective bp coverage rank pct percent"),
}

# Rows that are no genes.

_SUMMARY_ROWS = words(  # a spreadsheet's, HTSeq's and STAR's
    "total totals grandtotal sum mean average nofeature ambiguous toolowaqual notaligned alignmentnotunique"
    " nunmapped nmultimapping nnofeature nambiguous eweight"
)
NO_TEMPLATE = words("ntc notemplate notemplatecontrol nrt nort h2o")  # wells of a qPCR plate
PROBE_CLASS = words("codeclass class classname probetype probeclass analytetype controltype")
CONTROL_CLASS = re.compile(
    r"(pos(itive)?|neg(ative)?)(\b|_|\d|control)|spike|ligation|binding|purification", re.IGNORECASE
)
CONTROL_PROBE = re.compile(r"(POS|NEG)_[A-H](\(.*\))?|ERCC[-_.]\d{5}|NegProbe.*|NegControl.*")

# Columns that describe a sample.

SERIES = words("series seriesid timeseries timecourse course trajectory")
CONDITION = words(
    "condition conditions cond group strain genotype genotypevariation treatment treated agent drug compound"
    " dose concentration stimulus stimulation infection stress medium media diet temperature tissue celltype"
    " cellline perturbation experiment protocol growthprotocol diseasestate"
)
FACTOR = re.compile(r"\s*factor\s*value", re.IGNORECASE)  # SDRF's mark of what the experiment varied
REPLICATE = words(
    "replicate replicates rep repl repeat biorep bioreplicate biologicalreplicate replicateid replicatenumber"
    " biologicalrep"
)
INDIVIDUAL = words(
    "subject subjectid individual individualid donor donorid patient patientid participant participantid"
    " animal animalid mouse mouseid plant culture flask"
)
CELL_TYPE = words(
    "celltype celltypes celltypelabel celltypelabels bulklabels cellontologyclass celllabel celllabels"
    " cellstate cellannotation annotation majortype subclass ident"
)
CLUSTER = re.compile(r"(leiden|louvain|(seurat|paul15)?clusters?|clusterid|clustername)(res|r)?\d*")
BATCH = words("batch batches batchid batchnumber seqbatch sequencingbatch")
WEIGHT = words("weight weights sampleweight")
PERTURBATION = {
    "knockout": words("knockout knockouts ko knockedout deletion deleted deletedgenes"),
    "knockdown": words("knockdown knockdowns kd knockeddown"),
    "overexpression": words("overexpression overexpressions oe overexpressed overexpressedgenes"),
}
STIMULUS = re.compile(r"\s*input\s*:\s*(.+)", re.IGNORECASE)
DESIGN = SERIES.union(CONDITION, REPLICATE, INDIVIDUAL, BATCH, WEIGHT, *PERTURBATION.values())
SAMPLE_ANNOTATION = words(
    "age sex gender cluster clusters louvain leiden seuratclusters label class ncounts ngenes ncountrna"
    " nfeaturerna percentmito percentmt libsize librarysize sizefactor totalcounts rin od od600 lane well"
)
# How a sample was handled, or what was noted of it. Replicates may differ in these.
HARMLESS = re.compile(
    r"lane|flowcell|operator|(?<!candi)date|file|path(?![ow])|fastq|run(id|accession|number)?$"
    r"|plate(?!let)|well|index|barcode|instrument|platform"
    r"|library|note|comment|remark|description|title|colou?r|sex|gender|^age$|^rin|strand|dilution|^qc|layout"
    r"|reads|bases|bytes|spot|technic|passage|cage|litter|^phase$|doublet|termsource|accession|protocolref|performer"
    r"|^(outlier|include|keep|flag|prep|person|experimenter|year)$"
)
# Those of them that make a condition all the same, if their levels recur as a factor's do.
MAY_BE_FACTOR = re.compile(r"age|prep|description|library(prep.*|type|selection|source|strategy)")
# And those that may do so if every time and condition has their levels in equal numbers.
MAY_BE_CROSSED = words("sex gender library")
CONTROL = words("control ctrl ctl untreated unstimulated uninfected mock none vehicle dmso baseline") | {""}
UNPERTURBED = CONTROL | words(
    "wt wildtype no false 0 na nan scrambled scramble nontargeting ntc off absent intact"
)

# Times.

TIME_WORDS = ("timepoints", "timepoint", "times", "time", "tp", "t")
OTHER_PSEUDOTIMES = words("latenttime dpt ptime")  # of scVelo, scanpy and others
TIME_UNIT = words("unit units timeunit timeunits")
DAY = re.compile(r"(sampl(e|ing)|collection|harvest)?(date|days?)")
START = words("baseline pre before pretreatment")  # time 0, in a column of later times
_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS = {day[:letters]: number for number, day in enumerate(_WEEK) for letters in range(3, len(day) + 1)}
UNITS = {
    spelling: unit
    for unit, spellings in {
        "s": "s sec secs second seconds",
        "m": "m",  # minutes or months; the other times tell which
        "min": "mn min mins minute minutes",
        "h": "h hr hrs hour hours hpf hpi hpt hai zt ct",
        "days": "d day days dpf dpi dpa dag dai dap das",
        "weeks": "w wk wks week weeks",
        "months": "mo mos month months",
        "years": "y yr yrs year years",
    }.items()
    for spelling in spellings.split()
}
_TIMED = "sampling|collection|harvest|elapsed|treatment|clock|incubation|exposure|stimulation|induction"
_TIME_HEADING = re.compile(
    rf"(?:(?:{_TIMED})?(?:{'|'.join(TIME_WORDS)})|(?:{_TIMED})duration)(?:in)?(?P<unit>{'|'.join(UNITS)})?"
    r"|(?:time(?:point)?|(?=hours|hrs|days|min|weeks))(?P<since>hours|hrs|days|minutes|mins?|weeks)?"
    r"(?:post|after|since)\w+|timeofday|clock|datetime"
)
_NO_TIME_HEADINGS = words("s m w d y mo mos mn yr yrs year years tpm")
_SHORTEST_WORD = 5  # a shorter heading beside genes may be a gene: T, h, ct, KO, Rep

# Files.

# Option -> the names that grnkit, BEELINE, the Inferelator and DREAM5 give that file, without its endings.
FOLDER_FILES = {
    "path": ("expression", "expressiondata", "*expression_data"),
    "samples": ("samples", "pseudotime", "meta_data", "*chip_features"),
    "regulators": ("regulators", "tf_names", "*transcription_factors"),
    "targets": ("targets",),
    "gene_names": ("gene_names",),
}
WORKSHEET_TITLES = {
    "sample sheet": re.compile("sample|design|meta|coldata", re.IGNORECASE),
    "regulators": re.compile("regulator|^tfs?$", re.IGNORECASE),
    "no table": re.compile("read.?me|legend|note|content|description|cover|info", re.IGNORECASE),
}


def heading_named(wanted: str, among: Collection[str], refusal: str) -> str:
    """Return the heading that an option names, however either is spelled."""
    for heading in [wanted] if wanted in among else among:
        if plain(heading) == plain(wanted):
            return heading
    raise InputError(f"{refusal} {wanted!r}.{did_you_mean(wanted, among)}")


def is_time_heading(heading: str) -> bool:
    word = plain(heading)
    return word not in _NO_TIME_HEADINGS and (word in UNITS or bool(_TIME_HEADING.fullmatch(word)))


def speaks_of_time(heading: str) -> bool:
    """Whether an unknown heading has a word for time or a unit in it, as `drought (days)` has."""
    said = set(tokens(heading))
    return bool(said & {"time", "timepoint", "duration", "sampling", *UNITS} - _NO_TIME_HEADINGS)


def heading_unit(heading: str) -> str:
    word = plain(heading)
    found = _TIME_HEADING.fullmatch(word)
    return UNITS.get((found["unit"] or found["since"] or "") if found else word, "")


def is_pseudotime_heading(heading: str) -> bool:
    return "pseudotime" in plain(heading)


def describes_samples(heading: str) -> bool:
    """Whether a heading beside the genes is surely about the design, and not a gene's name."""
    word = plain(heading)
    known = word in DESIGN or word in SAMPLE_ANNOTATION or is_time_heading(heading)
    long_enough = len(word) >= _SHORTEST_WORD or word in words("time hour day days dose sex age lane well")
    return (known and long_enough) or "pseudotime" in word or bool(STIMULUS.match(heading))


def is_harmless(heading: str) -> bool:
    """Whether replicates may differ in a column with this heading."""
    return bool(HARMLESS.search(plain(heading))) and not MAY_BE_FACTOR.fullmatch(plain(heading))


def is_statistic(heading: str) -> bool:
    return bool(STATISTIC.search(" ".join(tokens(heading))))


def describes_genes(heading: str) -> bool:
    about = re.sub(r"^(gene|transcript|feature)[\W_]+", "", heading, flags=re.IGNORECASE)  # gene_chr
    return plain(heading) in GENE_ANNOTATION or plain(about) in GENE_ANNOTATION or is_statistic(heading)


def quantities_in(heading: str) -> list[str]:
    """Return the kinds of QUANTITIES that a heading speaks of."""
    said = {*tokens(heading), plain(heading)}
    if re.search(r"\^|^\W*-|\d ?-|(?i:neg|minus)", heading):  # 2^-dCt and 40 - Ct rise with expression
        said -= QUANTITIES["cycles"]
    return [kind for kind, spellings in QUANTITIES.items() if said & spellings]


def preference(heading: str) -> int:
    """Rank a column of values: raw counts first, as they can be normalised rightly, and unknown ones last."""
    kinds = quantities_in(heading)
    if "spread" in kinds or "annotation" in kinds or not kinds:
        return len(QUANTITIES)
    changed = [kind for kind in kinds if kind in ("log", "normalised")]
    return list(QUANTITIES).index((changed or kinds)[0])


def sums_up(names: Sequence[str] | Array) -> Bools:
    """Mark the rows that sum up a table. They come last, unless a prefix marks them."""
    last = len(names) - 3
    may = ((at >= last or name.startswith(("__", "N_", "EWEIGHT")), name) for at, name in enumerate(names))
    return np.array([placed and plain(name) in _SUMMARY_ROWS for placed, name in may], bool)
