package policy

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
)

func (p *Policy) readUser(path string) error {
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	return p.readKeys(doc)
}

func (p *Policy) readKeys(doc *document) error {
	for _, key := range doc.keys() {
		if err := p.readKey(doc, key); err != nil {
			return err
		}
	}
	return nil
}

// readKey reads one key of the user's file or of the floor.
func (p *Policy) readKey(doc *document, key string) (err error) {
	switch key {
	case "allow":
		err = doc.eachString(key, func(entry string) error {
			target, err := ParseTarget(entry)
			target.AddTo(p)
			return err
		})
	case "preset":
		p.preset, err = readPreset(doc)
		p.presetFile = doc.path
	case "account":
		err = doc.eachString(key, func(kind string) error {
			kind = strings.ToLower(strings.TrimSpace(kind))
			p.account = append(p.account, kind)
			return CheckAccountKind(kind)
		})
	case "protect":
		err = p.readProtect(doc, xdg.Home())
	case "rules":
		err = readRules(doc, func(rule string, verdict decision.Verdict) error {
			p.rules[rule], p.ruleFiles[rule] = verdict, doc.path
			return CheckRule(rule, verdict)
		})
	case "custom":
		err = p.readCustom(doc)
	case "scary":
		err = p.readScary(doc)
	case "writes":
		err = p.readWrites(doc)
	case "login":
		err = p.readLogin(doc)
	case "keep":
		err = p.readKeep(doc)
	case "notify":
		err = p.readNotify(doc)
	case "locks":
		err = doc.eachString(key, appendPattern(&p.Locks))
	case "run":
		err = p.readCaps(doc)
	case "log":
		err = p.readLogs(doc)
	default:
		const keys = "preset, allow, account, login, protect, scary, locks, keep, notify, " +
			"[rules], [run], [[writes]], [[custom]] and [[log]]"
		err = doc.fault(errors.New("unknown key; the keys are "+keys), key)
	}
	return err
}

var errLoosens = errors.New("ignored: a checkout can only protect paths and make rules stricter")

// Anyone can ship a checkout's file, so it may only tighten.
func (p *Policy) readCheckout(path string) error {
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	doc.inCheckout = true
	ignore := func(key ...string) { p.Notes = append(p.Notes, doc.fault(errLoosens, key...).Error()) }
	for _, key := range doc.keys() {
		switch key {
		case "preset": // which comes before the rules, whose strictness depends on it
			var preset Preset
			if preset, err = readPreset(doc); preset == Standard {
				p.preset, p.presetFile = preset, path
			} else if inForce, _ := p.Preset(); inForce == Standard {
				ignore(key)
			}
		case "protect":
			err = p.readProtect(doc, filepath.Dir(path))
		case "writes":
			err = p.readWrites(doc)
		case "custom":
			err = p.readCustom(doc)
		case "scary":
			err = p.readScary(doc)
		case "rules":
			err = readRules(doc, func(rule string, verdict decision.Verdict) error {
				if CheckRule(rule, verdict) != nil || verdict > p.Verdict(rule, repo.Name{}) {
					ignore(key, rule)
				} else {
					p.rules[rule], p.ruleFiles[rule] = verdict, path
				}
				return nil
			})
		default:
			ignore(key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) readScary(doc *document) error {
	return doc.eachString("scary", func(name string) error {
		name, _, _ = strings.Cut(name, "=")
		return appendPattern(&p.Scary)(name)
	})
}

func (p *Policy) readProtect(doc *document, base string) error {
	return doc.eachString("protect", func(text string) error { return p.addProtect(text, base) })
}

func (p *Policy) addProtect(text, base string) error {
	path, err := readPath(text)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	p.Protect = append(p.Protect, path)
	return nil
}

func readRules(doc *document, set func(string, decision.Verdict) error) error {
	rules, ok := doc.values["rules"].(map[string]any)
	if !ok {
		return doc.fault(errors.New("this must be a [rules] table"), "rules")
	}
	for _, rule := range slices.Sorted(maps.Keys(rules)) {
		verdict, err := decision.ParseVerdict(fmt.Sprint(rules[rule]))
		if _, list := rules[rule].([]any); list {
			err = errors.New("a list cannot be under [rules]; keys such as allow and protect go above that line")
		}
		if err == nil {
			err = set(rule, verdict)
		}
		if err != nil {
			return doc.fault(err, "rules", rule)
		}
	}
	return nil
}
