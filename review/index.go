package review

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/review/internal/prose"
)

// An index finds a pull request's threads without going through them all, so that listing
// them or picking many costs no more than their number. Each part is made when it is first needed.
type index struct {
	source    []*Thread // the slice that it was made of
	states    []bool    // whether each thread of all was resolved when sides was begun
	all       *group
	byComment map[string]*group // by the number in its link
	sides     map[side]*group
}

// A side is the resolved threads of a group, or its open ones.
type side struct {
	of       *group
	resolved bool
}

// indexed returns the index of pr.Threads, which is made again if that is another slice than before.
func (pr *PullRequest) indexed() *index {
	if pr.index == nil || !sameSlice(pr.index.source, pr.Threads) {
		pr.index = &index{source: pr.Threads, all: &group{threads: slices.Clone(pr.Threads)}, sides: map[side]*group{}}
		for _, t := range pr.Threads {
			t.index = pr.index
			pr.index.states = append(pr.index.states, t.IsResolved)
		}
	}
	return pr.index
}

// refreshIndex drops what is out of date if threads have been moved, replaced, resolved or reopened.
// Any caller can do that unseen, so this goes through them all: call it once for a list, not for each thread.
func (pr *PullRequest) refreshIndex() {
	if !slices.Equal(pr.indexed().all.threads, pr.Threads) {
		pr.index = nil
	}
	x := pr.indexed()
	for i, t := range pr.Threads {
		if x.states[i] != t.IsResolved {
			x.states[i] = t.IsResolved
			clear(x.sides)
		}
	}
}

func sameSlice(a, b []*Thread) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// commentsChanged drops the part of the index that depends on t's replies.
func (t *Thread) commentsChanged() {
	if t.index != nil {
		t.index.byComment = nil
	}
}

func (x *index) withComment(number string) *group {
	if x.byComment == nil {
		x.byComment = groupBy(x.all.threads, func(t *Thread) (numbers []string) {
			for _, c := range t.Comments {
				numbers = append(numbers, commentNumber(c.URL))
			}
			return numbers
		})
	}
	return orEmpty(x.byComment[number])
}

// sideOf returns the threads of g that are as open or as resolved as t.
func (x *index) sideOf(t *Thread, g *group) *group {
	key := side{of: g, resolved: t.IsResolved}
	if x.sides[key] == nil {
		onSide := func(other *Thread) bool { return other.IsResolved == t.IsResolved }
		x.sides[key] = &group{threads: filter(g.threads, onSide)}
	}
	return x.sides[key]
}

// A group is some threads, oldest first.
type group struct {
	threads          []*Thread
	byPath, byEnding map[string]*group
	byLine           map[int]*group
	texts            *prose.Corpus
}

// groupBy puts each thread in the group of each of its keys.
func groupBy[K comparable](threads []*Thread, keys func(*Thread) []K) map[K]*group {
	groups := map[K]*group{}
	for _, t := range threads {
		for _, key := range keys(t) {
			g := orEmpty(groups[key])
			if last := len(g.threads) - 1; last < 0 || g.threads[last] != t {
				g.threads = append(g.threads, t)
			}
			groups[key] = g
		}
	}
	return groups
}

func orEmpty(g *group) *group {
	if g == nil {
		return &group{}
	}
	return g
}

// onPath returns the threads on a file. If there are none, the path is taken as the last parts of longer ones.
func (g *group) onPath(path string) *group {
	if g.byPath == nil {
		g.byPath = groupBy(g.threads, func(t *Thread) []string { return []string{t.Path} })
		g.byEnding = groupBy(g.threads, func(t *Thread) []string { return endings(t.Path) })
	}
	if exact := g.byPath[path]; exact != nil {
		return exact
	}
	return orEmpty(g.byEnding[path])
}

// endings returns b/c and c for a/b/c.
func endings(path string) (all []string) {
	for strings.Contains(path, "/") {
		_, path, _ = strings.Cut(path, "/")
		all = append(all, path)
	}
	return all
}

func (g *group) onLine(line int) *group {
	if g.byLine == nil {
		g.byLine = groupBy(g.threads, func(t *Thread) []int { return []int{t.Line} })
	}
	return orEmpty(g.byLine[line])
}

// corpus returns the first comments of the threads, in their order.
func (g *group) corpus() *prose.Corpus {
	if g.texts == nil {
		texts := make([]*prose.Readings, len(g.threads))
		for i, t := range g.threads {
			texts[i] = t.read()
		}
		g.texts = prose.NewCorpus(texts)
	}
	return g.texts
}

// saying returns the threads whose first comment holds the text. With no text, that is all of them.
func (g *group) saying(text string) []*Thread {
	if text == "" {
		return g.threads
	}
	var threads []*Thread
	for _, i := range g.corpus().Holding(text) {
		threads = append(threads, g.threads[i])
	}
	return threads
}

// onlySaying returns the thread whose first comment holds the text, or nil unless there is exactly one.
func (g *group) onlySaying(text string) *Thread {
	if i, ok := g.corpus().OnlyHolder(text); ok {
		return g.threads[i]
	}
	return nil
}

func (t *Thread) read() *prose.Readings {
	if t.readings == nil {
		t.readings = prose.Read(t.First().Body)
	}
	return t.readings
}
