package shell_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"testing"

	"github.com/safegh/safegh/hook/internal/shell"
)

func TestALargeSequenceMatchesItsNumbersAndNoOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		low := random.IntN(3) * random.IntN(1500)
		high := low + 1100 + random.IntN(12_000)
		format := []string{"%d", "%06d"}[random.IntN(2)]
		line := fmt.Sprintf("rm {"+format+".."+format+"}", high, low)
		script, err := shell.Walk(line, "/", nil)
		if err != nil {
			t.Fatal(err)
		}
		patterns := shell.Texts(script.Commands[0].Args)
		if len(patterns) > 20 {
			t.Fatalf("%s makes %d words", line, len(patterns))
		}
		for n := range high + 200 {
			matches := func(pattern string) bool {
				matched, _ := path.Match(pattern, fmt.Sprintf(format, n))
				return matched
			}
			if want := low <= n && n <= high; slices.ContainsFunc(patterns, matches) != want {
				t.Fatalf("%s makes %q, which is wrong about %d", line, patterns, n)
			}
		}
	}
}

func BenchmarkLargeBraces(b *testing.B) {
	for b.Loop() {
		if _, err := shell.Walk(`printf '%s\n' {1..1000000} {a..z}{a..z}{1..9999}{1..9999}`, "/", nil); err != nil {
			b.Fatal(err)
		}
	}
}
