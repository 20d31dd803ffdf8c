package review

import "testing"

func TestParseRef(t *testing.T) {
	const page = "https://github.com/acme/widgets/pull/"
	widgets := Repo{Host: "github.com", Owner: "acme", Repo: "widgets"}
	for _, c := range []struct {
		text string
		want Ref // the zero value for an error
	}{
		{text: "7", want: Ref{Number: 7}},
		{text: "#7", want: Ref{Number: 7}},
		{text: "feature/x", want: Ref{head: "feature/x"}},
		{text: "mona:fix", want: Ref{head: "fix", headOwner: "mona"}},
		{text: "20240101000000", want: Ref{head: "20240101000000"}}, // too large for a number
		{text: page + "7", want: Ref{Repo: widgets, Number: 7}},
		{text: page + "7/files?w=1#r12", want: Ref{Repo: widgets, Number: 7, Comment: "12"}},
		{text: page + "7#discussion_r12", want: Ref{Repo: widgets, Number: 7, Comment: "12"}},
		{text: page + "7#issuecomment-12", want: Ref{Repo: widgets, Number: 7}},
		{text: ""},
		{text: "mona:"},
		{text: page},
		{text: page + "0"},
		{text: page + "new/fix"},
		{text: "https://github.com/acme/widgets/issues/7"},
	} {
		got, err := ParseRef(c.text)
		if got != c.want || (err != nil) != (c.want == Ref{}) {
			t.Errorf("%q: got %+v, %v", c.text, got, err)
		}
	}
}
