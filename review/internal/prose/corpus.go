package prose

import (
	"index/suffixarray"
	"slices"
)

// Readings are the forms in which a text may be copied: from its source or from
// the page, with or without what the page hides.
type Readings struct {
	folded []string
	page   string // as the page shows it
}

// Read returns the readings of Markdown.
func Read(markdown string) *Readings {
	r := &Readings{}
	shown, _ := Shown(markdown)
	for _, source := range slices.Compact([]string{markdown, shown}) {
		r.page = Rendered(source)
		r.folded = append(r.folded, Fold(source), Fold(r.page))
	}
	r.folded = slices.Compact(r.folded)
	return r
}

// A Corpus finds which of many texts hold a phrase, without going through them.
// Both are compared as [Fold] leaves them.
type Corpus struct {
	suffixes *suffixarray.Index
	ends     []int // the offset of each text's last byte
}

// NewCorpus takes time in proportion to the length of the texts.
func NewCorpus(texts []*Readings) *Corpus {
	var all []byte
	ends := make([]int, len(texts))
	for i, text := range texts {
		for _, reading := range text.folded {
			all = append(all, reading...)
			all = append(all, '\n') // no folded phrase has one, so none is found across two readings
		}
		ends[i] = len(all) - 1
	}
	return &Corpus{suffixes: suffixarray.New(all), ends: ends}
}

// Holding returns the positions of the texts that hold the phrase, in order. None holds a blank one.
func (c *Corpus) Holding(phrase string) []int {
	return c.textsAt(c.suffixes.Lookup([]byte(Fold(phrase)), -1))
}

// OnlyHolder returns the position of the text that holds the phrase, if exactly
// one does. It stops at the second, so a phrase that all of them hold costs no more.
func (c *Corpus) OnlyHolder(phrase string) (position int, ok bool) {
	folded := []byte(Fold(phrase))
	for limit := 4; ; limit *= 2 { // one text may hold it many times
		offsets := c.suffixes.Lookup(folded, limit)
		holders := c.textsAt(offsets)
		if len(holders) != 1 {
			return 0, false
		}
		if len(offsets) < limit {
			return holders[0], true
		}
	}
}

func (c *Corpus) textsAt(offsets []int) []int {
	positions := make([]int, len(offsets))
	for i, offset := range offsets {
		positions[i], _ = slices.BinarySearch(c.ends, offset)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}
