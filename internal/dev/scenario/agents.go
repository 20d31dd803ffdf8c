package scenario

import (
	"path/filepath"
	"testing"
)

// WithoutAgents returns a machine whose PATH has none of the agents that the real one may have.
func WithoutAgents(t *testing.T) *Machine {
	m := NewMachine(t)
	m.Must(`mkdir ~/bin && for p in sh bash git gh cat cp ln mkdir mv rm grep sed touch; do
		ln -s "$(command -v $p)" ~/bin
	done`)
	m.Setenv("PATH", BinDir+":"+filepath.Join(m.Home, "bin"))
	return m
}
