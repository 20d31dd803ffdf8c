package main

import (
	"strings"
	"testing"
)

func TestEveryStepBehaves(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
}
