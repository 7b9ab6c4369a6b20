"""The many spellings of each column heading. Letter case, spaces and punctuation never matter."""

import re
from collections.abc import Sequence

import numpy as np

from grnkit.core import Array, Bools

_PUNCTUATION = re.compile(r"[\W_]+")


def plain(heading: object) -> str:
    return _PUNCTUATION.sub("", str(heading)).lower()


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GENE_ID = words(
    "gene genes geneid geneids ensembl ensemblid ensemblgene ensemblgeneid ensemblgeneidversion ensgene"
    " genestableid genestableidversion entrez entrezid entrezgene entrezgeneid ncbigeneid probe probes"
    " probeid probeset probesetid probename idref orf yorf locus locustag locusid feature featureid"
    " transcript transcriptid targetid trackingid refseq systematicname agi"
)
SYMBOL = words(
    "symbol symbols genesymbol genesymbols genename genenames externalgenename hgncsymbol mgisymbol"
    " hugosymbol geneshortname featurename preferredname approvedsymbol identifier"
)
SAMPLE_ID = words(
    "sample samples sampleid sampleids samplename samplenames cell cells cellid cellname barcode cellbarcode"
    " condname obsnames"
)
EITHER_ID = words("id ids name names index rownames rowname unnamed0") | {""}
NAMING = GENE_ID | SYMBOL | SAMPLE_ID | EITHER_ID

# Columns beside the samples that describe a gene, and may well hold numbers.
GENE_ANNOTATION = words(
    "chr chrom chromosome chromosomename seqname seqnames seqid contig start end stop strand width length len"
    " genelength effectivelength efflength transcriptlength exonlength genestart geneend startposition"
    " endposition genestartbp geneendbp txstart txend tss position gc gccontent percentgc taxid taxonomyid"
    " description genedescription annotation biotype genebiotype genetype genetitle product gi gweight gorder"
    " basemean log2foldchange log2fc logfc foldchange lfcse stat pvalue pval padj adjpval fdr qvalue aveexpr"
    " logcpm mean average median sum total sd stdev variance cluster"
)
GENE_ANNOTATION_ENDINGS = ("detectionpval", "detectionpvalue")
# Columns beside the genes that describe a sample.
SAMPLE_ANNOTATION = words(
    "age sex gender cluster clusters louvain leiden seuratclusters label class ncounts ngenes ncountrna"
    " nfeaturerna percentmito percentmt libsize librarysize sizefactor totalcounts rin od od600 lane well"
)
# Rows below or among the genes that sum up a table: a spreadsheet's, HTSeq's and STAR's.
_SUMMARY_ROWS = words(
    "total totals grandtotal sum mean average nofeature ambiguous toolowaqual notaligned alignmentnotunique"
    " nunmapped nmultimapping nnofeature nambiguous eweight"
)

SERIES = words("series seriesid timeseries timecourse course trajectory")
CONDITION = words(
    "condition conditions cond group strain genotype genotypevariation treatment treated agent drug compound"
    " dose concentration stimulus stimulation infection stress medium media diet temperature tissue celltype"
    " cellline perturbation experiment protocol growthprotocol diseasestate"
)
REPLICATE = words(
    "replicate replicates rep repl repeat biorep bioreplicate biologicalreplicate replicateid replicatenumber"
)
INDIVIDUAL = words(
    "subject subjectid individual individualid donor donorid patient patientid participant participantid"
    " animal animalid mouse mouseid plant culture flask"
)
CELL_TYPE = words(
    "celltype celltypes celltypelabel celltypelabels bulklabels cellontologyclass celllabel celllabels"
    " cellannotation annotation majortype subclass ident"
)
CLUSTER = re.compile(r"(leiden|louvain|(seurat|paul15)?clusters?|clusterid|clustername)(res|r)?\d*")
BATCH = words("batch batches batchid batchnumber seqbatch sequencingbatch")
WEIGHT = words("weight weights sampleweight")
PERTURBATION = {
    "knockout": words("knockout knockouts ko knockedout deletion deleted deletedgenes"),
    "knockdown": words("knockdown knockdowns kd knockeddown"),
    "overexpression": words("overexpression overexpressions oe overexpressed overexpressedgenes"),
}
TIME_UNIT = words("unit units timeunit timeunits")
CONTROL = words("control ctrl ctl untreated unstimulated uninfected mock none vehicle dmso baseline") | {""}

STIMULUS = re.compile(r"\s*input\s*:\s*(.+)", re.IGNORECASE)


def sums_up(names: Sequence[str] | Array) -> Bools:
    """Mark the rows that sum up a table. They come last, unless a prefix marks them."""
    last = len(names) - 3
    may = ((at >= last or name.startswith(("__", "N_", "EWEIGHT")), name) for at, name in enumerate(names))
    return np.array([placed and plain(name) in _SUMMARY_ROWS for placed, name in may], bool)
