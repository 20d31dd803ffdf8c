package policy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/textfile"
	"github.com/safegh/safegh/internal/xdg"
)

// The versions of the grants' file. It has the lowest that can hold its grants: a safegh that
// reads only the first would take a grant of one issue for a grant of its repository.
const (
	namesVersion  = 1 // a target is an owner or a repository
	narrowVersion = 2 // it can also be one issue or pull request, or the viewer
)

const grantsPatience = 5 * time.Second // for another process that is editing them

// Never is when a grant expires that lasts until it is revoked.
var Never = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// A Grant widens the policy until it expires. A Target is opened to writes,
// and also confines Admin and Rules to itself.
type Grant struct {
	Target repo.Name `json:"target,omitzero"`
	// Number and Viewer are as in a [Target]. Neither goes with Admin or Rules.
	Number  int       `json:"number,omitempty"`
	Viewer  bool      `json:"viewer,omitempty"`
	Admin   bool      `json:"admin,omitempty"`
	Account []string  `json:"account,omitempty"`
	Rules   []string  `json:"rules,omitempty"`
	Expires time.Time `json:"expires"`
}

// Opening returns g with target as what it opens.
func (g Grant) Opening(target Target) Grant {
	g.Target, g.Number, g.Viewer = target.Name, target.Number, target.Viewer
	return g
}

func (g Grant) opened() Target { return Target{Name: g.Target, Number: g.Number, Viewer: g.Viewer} }

// Narrow reports whether the grant's target is something other than a named owner or repository.
func (g Grant) Narrow() bool { return g.Number != 0 || g.Viewer }

type grantsFile struct {
	Version int     `json:"version"`
	Grants  []Grant `json:"grants"`
}

func (g Grant) reaches(target repo.Name) bool {
	return g.opened() == (Target{}) || g.opened().includes(Target{Name: target})
}

// String says what the grant permits.
func (g Grant) String() string {
	var parts []string
	where := ""
	if g.Target.Owner != "" || g.Viewer {
		target := g.opened().String()
		if g.Target.Repo == "" {
			target = strings.TrimSuffix(target, "/*") + "/*"
		}
		parts, where = append(parts, "writes to "+target), " there"
	}
	if g.Admin {
		parts = append(parts, "admin actions"+where)
	}
	for _, rule := range g.Rules {
		parts = append(parts, "what "+rule+" stops"+where)
	}
	for _, kind := range g.Account {
		parts = append(parts, "writes to the account's "+kind)
	}
	return strings.Join(parts, ", ")
}

func grantsPath() string { return filepath.Join(xdg.ConfigDir(), "grants.json") }

// Grants returns the grants that are in force at now.
func Grants(now time.Time) ([]Grant, error) {
	text, err := textfile.ReadFile(grantsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var file grantsFile
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err == nil && file.Version != namesVersion && file.Version != narrowVersion {
		err = fmt.Errorf("its format is version %d, and this safegh reads up to version %d", file.Version, narrowVersion)
	}
	if err == nil {
		// A grant whose "target" or "number" is garbled into an unknown key would reach further.
		strict := json.NewDecoder(bytes.NewReader(text))
		strict.DisallowUnknownFields()
		err = strict.Decode(new(grantsFile))
	}
	if err != nil {
		return nil, fmt.Errorf("%s (which `safegh revoke` resets): %w", grantsPath(), err)
	}
	return slices.DeleteFunc(file.Grants, func(g Grant) bool { return !g.Expires.After(now) }), nil
}

// AddGrant stores all of added or none. Each replaces a grant of the same that would end no later.
func AddGrant(added ...Grant) error {
	return editGrants(func(grants []Grant, err error) ([]Grant, error) {
		for _, g := range added {
			grants = append(slices.DeleteFunc(grants, g.outlasts), g)
		}
		return grants, err
	})
}

func (g Grant) outlasts(other Grant) bool {
	return strings.EqualFold(g.String(), other.String()) && !g.Expires.Before(other.Expires)
}

// Revoke ends each grant that gives any part of one of like, or every grant if those
// name nothing, and returns those that it ended.
func Revoke(like ...Grant) (ended []Grant, err error) {
	all := !slices.ContainsFunc(like, func(g Grant) bool { return g.String() != "" })
	err = editGrants(func(grants []Grant, err error) (kept []Grant, _ error) {
		if err != nil && !all {
			return nil, err
		}
		for _, g := range grants {
			if all || slices.ContainsFunc(like, g.overlaps) {
				ended = append(ended, g)
			} else {
				kept = append(kept, g)
			}
		}
		return kept, nil
	})
	return ended, err
}

func (g Grant) overlaps(other Grant) bool {
	share := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
	}
	sameTarget := other.opened().includes(g.opened()) || g.opened().includes(other.opened())
	bothAdmin := g.Admin && other.Admin
	return sameTarget || bothAdmin || share(g.Account, other.Account) || share(g.Rules, other.Rules)
}

func editGrants(edit func([]Grant, error) ([]Grant, error)) error {
	if err := os.MkdirAll(xdg.ConfigDir(), 0o700); err != nil {
		return err
	}
	held, err := lock.Take(context.Background(), grantsPath()+".lock", grantsPatience)
	if err != nil {
		return err
	}
	defer held.Close()
	grants, err := edit(Grants(time.Now()))
	if err != nil {
		return err
	}
	if len(grants) == 0 { // needs no room, so a full disk cannot keep a grant in force
		return os.RemoveAll(grantsPath())
	}
	file := grantsFile{Version: namesVersion, Grants: grants}
	if slices.ContainsFunc(grants, Grant.Narrow) {
		file.Version = narrowVersion
	}
	text, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(grantsPath(), append(text, '\n'), 0o600)
}
