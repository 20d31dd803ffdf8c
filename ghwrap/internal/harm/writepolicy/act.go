package writepolicy

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// An act is what an entry can ask of one action. It is stored, so that later writes can count it.
type act struct {
	Kinds kinds.Set `json:"kinds"`
	Spots []spot    `json:"spots"` // at least one

	name string
}

// A spot is a place that an action changes. One whose name has only a host is the account's own data.
type spot struct {
	Name repo.Name `json:"name"`
	// Given is the name in the request, which an entry may still hold after the repository was renamed.
	Given repo.Name `json:"given,omitzero"`
	// Number is that of the issue or pull request, if it is in one.
	Number int `json:"number,omitempty"`
}

// someNumber is for a comment that a REST path names without its issue or pull request.
const someNumber = -1

func (s spot) String() string { return owners.Place{Name: s.Name, Number: max(s.Number, 0)}.String() }

func actsOf(c *gate.Case) (acts []act) {
	host := string(c.Write.Site)
	for _, a := range c.Write.Actions {
		var spots []spot
		for _, target := range slices.Concat(a.Targets, a.Likely) {
			place := c.Facts.Places[target]
			s := spot{Name: place.Name, Number: numberOf(a, place)}
			if target.Kind == owners.Repository {
				s.Given = repo.FromFullName(host, target.Key)
			}
			if s.Name.Owner != "" {
				spots = append(spots, s)
			}
			if target.Head && place.Head.Repo.Owner != "" {
				spots = append(spots, spot{Name: place.Head.Repo})
			}
		}
		if len(spots) == 0 {
			spots = []spot{{Name: repo.Name{Host: host}}}
		}
		acts = append(acts, act{Kinds: a.Kinds, Spots: spots, name: a.Name})
	}
	return acts
}

func numberOf(a write.Action, place owners.Place) int {
	switch {
	case place.Number != 0:
		return place.Number
	case route.Match("*/repo/{issues,pulls}/comments/**", a.Route):
		return someNumber
	case route.Match("*/repo/{issues,pulls}/**", a.Route) && len(a.Below) > 1:
		return repo.ParseNumber(a.Below[1])
	}
	return 0
}

// spotsUnder returns the act's spots that an entry is about. me is the token's login, if that is known.
func (a act) spotsUnder(entry policy.WriteRule, me string) (spots []spot) {
	if !entry.Kinds.Overlaps(a.Kinds) {
		return nil
	}
	for _, s := range a.Spots {
		isListed := slices.ContainsFunc(entry.Repos, func(target policy.Target) bool { return s.mayBeIn(target, me) })
		if isListed || len(entry.Repos) == 0 {
			spots = append(spots, s)
		}
	}
	return spots
}

// mayBeIn takes what is unknown for a match, since an entry only tightens.
func (s spot) mayBeIn(target policy.Target, me string) bool {
	if target.Viewer {
		mayBeMine := me == "" || s.Name.Owner == "" || strings.EqualFold(s.Name.Owner, me)
		return mayBeMine && strings.EqualFold(target.Host, s.Name.Host)
	}
	isNamed := target.Covers(s.Name) || target.Covers(s.Given)
	numberFits := target.Number == 0 || s.Number == target.Number || s.Number == someNumber
	return isNamed && numberFits
}
