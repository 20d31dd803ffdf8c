package policy

import (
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

const (
	grantsVersion  = 1
	grantsPatience = 5 * time.Second // for another process that is editing them
)

// A Grant widens the policy until it expires. A Target is opened to writes,
// and also confines Admin and Rules to itself.
type Grant struct {
	Target  repo.Name `json:"target,omitzero"`
	Admin   bool      `json:"admin,omitempty"`
	Account []string  `json:"account,omitempty"`
	Rules   []string  `json:"rules,omitempty"`
	Expires time.Time `json:"expires"`
}

type grantsFile struct {
	Version int     `json:"version"`
	Grants  []Grant `json:"grants"`
}

func (g Grant) reaches(target repo.Name) bool {
	return g.Target == (repo.Name{}) || g.Target.Covers(target)
}

// String says what the grant permits.
func (g Grant) String() string {
	var parts []string
	where := ""
	if g.Target.Owner != "" {
		target := g.Target.String()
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
	if err == nil && file.Version != grantsVersion {
		err = fmt.Errorf("its format is version %d, and this safegh reads version %d", file.Version, grantsVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("%s (which `safegh revoke` resets): %w", grantsPath(), err)
	}
	return slices.DeleteFunc(file.Grants, func(g Grant) bool { return !g.Expires.After(now) }), nil
}

// AddGrant stores g.
func AddGrant(g Grant) error {
	return editGrants(func(grants []Grant, err error) ([]Grant, error) { return append(grants, g), err })
}

// Revoke ends each grant that gives any part of like, or every grant if like is
// empty, and returns those that it ended.
func Revoke(like Grant) (ended []Grant, err error) {
	all := like.String() == ""
	err = editGrants(func(grants []Grant, err error) (kept []Grant, _ error) {
		if err != nil && !all {
			return nil, err
		}
		for _, g := range grants {
			if all || g.overlaps(like) {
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
	sameTarget := other.Target.Covers(g.Target) || g.Target.Covers(other.Target)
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
	text, err := json.MarshalIndent(grantsFile{grantsVersion, grants}, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(grantsPath(), append(text, '\n'), 0o600)
}
