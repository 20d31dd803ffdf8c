package main

import (
	"strings"
	"testing"
)

func TestInspect(t *testing.T) {
	for _, c := range []struct{ condition, want string }{
		{condition: "a && b && c && d"},
		{condition: "a && (b || c)"},
		{condition: "f(a && b && c) && d && e"},
		{condition: "a && b || c", want: "mixes"},
		{condition: "f(a || b && c) && d", want: "mixes"},
		{condition: "a && b && c && d && e", want: "5 terms"},
		{condition: "a && !(b || c || d) && e", want: "5 terms"},
	} {
		faults, err := inspect("x.go", "package x\nvar _ = "+c.condition)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(faults, "\n")
		if len(faults) > 1 || (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.condition, got, c.want)
		}
	}
}
