#!/bin/bash
# Writes genome.fa.gz and guides.fa into a folder: two random chromosomes, with near copies of the guides planted.
set -euo pipefail
folder=${1:?usage: make_sample.sh FOLDER}
mkdir -p "$folder"
printf '>%s\n%s\n' emx1 GAGTCCGAGCAGAAGAAGAAGGG vegfa GGTGAGTGAGTGTGTGCGTGTGG >"$folder/guides.fa"

# Park and Miller's generator, so that every awk writes the same letters.
awk '
  function filler(lines,  line, i) {
    for (; lines > 0; lines--) {
      line = ""
      for (i = 0; i < 60; i++) {
        seed = seed * 16807 % 2147483647
        line = line substr("ACGT", int(seed / 536870912) + 1, 1)
      }
      print line
    }
  }
  BEGIN {
    seed = 1
    print ">chr1"
    filler(5000); print "GAGTCCGAGCAGAAGAAGAAGGG"
    filler(5000); print "CCACACGCACACTCACTCACC"
    filler(5000)
    print ">chr2"
    filler(8000); print "gagtctaagcagaagaagaagag"
    filler(8000); print "GGTGAGTGAGTAGTGTGCGTGTGG"
    filler(1000)
  }' | gzip >"$folder/genome.fa.gz"
