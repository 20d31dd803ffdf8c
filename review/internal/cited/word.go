package cited

import (
	"regexp"
	"strings"
	"sync"

	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/review/internal/prose"
)

type wordPatterns struct{ link, number, commit *regexp.Regexp }

var wordPattern = sync.OnceValue(func() wordPatterns {
	const (
		fullName = `(?P<repo>[\w-]+/[\w.-]+)`
		// Neither &#38; nor a##1 is a number.
		beforeNumber = `(?:^|[^\w&#])`
		// The end of a longer path is no repository.
		beforeCommit = `(?:^|[^\w/.-])`
	)
	return wordPatterns{
		link: regexp.MustCompile(`https?://[^\s<>()"']+`),
		// #7, GH-7 or owner/repo#7
		number: regexp.MustCompile(`(?i)` + beforeNumber + `(?P<text>(?:` + fullName + `?#|GH-)(?P<key>[1-9]\d{0,8}))\b`),
		// owner/repo@9c1185a5
		commit: regexp.MustCompile(beforeCommit + `(?P<text>` + fullName + `@(?P<key>[0-9a-f]{7,40}))\b`),
	}
})

// inWord returns what one word of a passage cites.
func inWord(word string, around setting, home repo.Name) []Citation {
	isCode := strings.HasPrefix(word, "`")
	word = strings.Trim(word, "`")
	if links := wordPattern().link.FindAllString(word, -1); links != nil {
		return inLinks(links, home)
	}
	all := commitsIn(word, around, home)
	if isCode { // there #123456 is a colour, and GitHub makes no link of it
		return append(all, asPath(word, home, true)...)
	}
	all = append(all, numbersIn(word, around, home)...)
	for part := range strings.SplitSeq(word, ",") {
		name := strings.TrimSuffix(unpunctuated(part), "'s")
		all = append(all, asPath(name, home, false)...)
	}
	return all
}

func commitsIn(word string, around setting, home repo.Name) []Citation {
	hashes := loneHashes(word)
	// A hash of only digits, or only letters, needs the word "commit" to tell it from a number or a word.
	if hashes == nil && around.follows("commit") && IsHash(bare(word)) {
		hashes = []string{bare(word)}
	}
	var all []Citation
	for _, hash := range hashes {
		c := Citation{Target: Target{Kind: Commit, Repo: home, Key: hash}, Text: hash}
		if len(hash) == md5Length {
			c.Doubt = "it has the length of a checksum"
		}
		all = append(all, c)
	}
	for _, m := range prose.FindAll(wordPattern().commit, word) {
		all = append(all, matched(Commit, m, home))
	}
	return all
}

func numbersIn(word string, around setting, home repo.Name) []Citation {
	var called string
	switch {
	case around.follows("issue"):
		called = "Issue"
	case around.follows("pr"), around.follows("pull", "request"):
		called = "PullRequest"
	}
	var all []Citation
	for _, m := range prose.FindAll(wordPattern().number, word) {
		c := matched(Number, m, home)
		if strings.HasPrefix(word, c.Text) { // "PR #7/#8" says only what #7 is
			c.Called = called
		}
		all = append(all, c)
	}
	if number := bare(word); called != "" && isNumber(number) {
		target := Target{Kind: Number, Repo: home, Key: number}
		all = append(all, Citation{Target: target, Text: number, Doubt: "it has no #"})
	}
	return all
}

// matched takes a match with the groups text, repo and key.
func matched(kind Kind, m prose.Match, home repo.Name) Citation {
	target := Target{Kind: kind, Repo: home, Key: m.Group("key")}
	if fullName := m.Group("repo"); fullName != "" {
		target.Repo = repo.FromFullName(home.Host, fullName)
	}
	return Citation{Target: target, Text: m.Group("text")}
}

// isNumber reports whether word is digits, and few enough for GraphQL's Int.
func isNumber(word string) bool {
	return word != "" && len(word) < 10 && strings.Trim(word, digits) == ""
}
