package cited

import (
	"strings"
	"unicode"

	"github.com/safegh/safegh/review/internal/prose"
)

const (
	digits     = "0123456789"
	hexLetters = "abcdef"
	md5Length  = 32
)

// Commits returns the commits that a text names: each lone word of 7 to 40
// hex digits with both a letter and a digit, outside code blocks and URLs. One
// that is joined to more, as in owner/repo@9c1185a5 or a UUID, is not lone.
func Commits(markdown string) []string {
	var commits []string
	known := map[string]bool{}
	for chunk := range strings.FieldsSeq(prose.WithoutCodeBlocks(markdown)) {
		for _, hash := range loneHashes(chunk) {
			if !known[hash] {
				known[hash] = true
				commits = append(commits, hash)
			}
		}
	}
	return commits
}

func loneHashes(chunk string) []string {
	chunk, _, _ = strings.Cut(chunk, "://")      // the rest is a URL
	chunk = strings.ReplaceAll(chunk, "..", " ") // a range names both its ends
	var hashes []string
	for _, word := range strings.FieldsFunc(chunk, endsWord) {
		word = strings.ToLower(strings.Trim(word, ".:"))
		isMixed := strings.ContainsAny(word, hexLetters) && strings.ContainsAny(word, digits)
		// The signature scheme has a hash's form by chance.
		if IsHash(word) && isMixed && word != "ed25519" {
			hashes = append(hashes, word)
		}
	}
	return hashes
}

// IsHash reports whether word has the form of a commit's hash, whole or shortened.
func IsHash(word string) bool {
	return len(word) >= 7 && len(word) <= 40 && strings.Trim(word, digits+hexLetters) == ""
}

func endsWord(r rune) bool {
	const joiners = "-_./:@#=+$%&\\"
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(joiners, r)
}
