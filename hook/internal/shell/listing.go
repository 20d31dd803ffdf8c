package shell

import (
	"slices"
	"strings"
)

// listed returns what a program that prints paths would print: an unknown name in each place where it looks.
func listed(c *Command) []string {
	switch c.Name {
	case "ls": // of a folder it prints bare names, and of a pattern whole paths
		patterns := Texts(Syntax{}.Read(c.Args).Operands)
		if len(patterns) == 1 && strings.Contains(patterns[0], "*") && !(Syntax{}).Read(c.Args).Has("-l") {
			return []string{patterns[0] + Unknown}
		}
	case "grep", "egrep", "rg":
		const flags = "-e= -f= -g= -t= -T= -m= --regexp= --glob= --type= --include= --exclude= --exclude-dir="
		args := Syntax{Flags: flags}.Read(c.Args)
		places := args.Operands
		if !args.Has("-e", "-f", "--regexp", "--files") {
			places = args.After(1)
		}
		if args.Has("-l", "--files-with-matches", "--files") {
			return within(Texts(places))
		} else if len(places) == 0 && !args.Has("-c", "-o", "-n", "-q") {
			return filtered(c)
		}
	case "sort", "uniq", "head", "tail":
		if len(Syntax{Flags: "-n="}.Read(c.Args).Operands) == 0 {
			return filtered(c)
		}
	case "git":
		return listedByGit(c)
	}
	return nil
}

func listedByGit(c *Command) []string {
	words, args := Texts(c.Args), Syntax{}.Read(c.Args)
	switch command := args.Operand(0); {
	case command == "ls-files":
		return within(Texts(args.After(1)))
	case command == "grep" && args.Has("-l"), command == "diff" && args.Has("--name-only"):
		if dashes := slices.Index(words, "--"); dashes >= 0 {
			return within(words[dashes+1:])
		}
		return within(nil)
	}
	return nil
}

func within(places []string) []string {
	if len(places) == 0 {
		return []string{"./" + Unknown}
	}
	for i, place := range places {
		places[i] = strings.TrimSuffix(place, "/") + "/" + Unknown
	}
	return places
}

// filtered returns a listing that c is piped, of which it passes on some part.
func filtered(c *Command) []string {
	var places []string
	for line := range strings.Lines(c.Stdin.Content().Text) {
		place, _, isListing := strings.Cut(line, "/"+Unknown)
		if !isListing {
			return nil
		}
		places = append(places, place+"/"+Unknown)
	}
	return places
}
