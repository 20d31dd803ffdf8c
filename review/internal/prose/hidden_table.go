package prose

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
)

// rulePattern matches the line below a table's heading, such as "|---|:-:|".
var rulePattern = sync.OnceValue(func() *regexp.Regexp {
	const cell = `\s*:?-+:?\s*`
	return regexp.MustCompile(`^\s*\|?` + cell + `(?:\|` + cell + `)*\|?\s*$`)
})

// cutExtraCells cuts the cells for which a table has no column. To the parser, a table is a paragraph.
func (c *cutter) cutExtraCells(paragraph *ast.Paragraph) {
	columns, above := 0, 0
	for _, line := range paragraph.Source() {
		row := strings.TrimRight(c.markdown[line.Start:line.Stop], " \t\r\n")
		ends := cellEnds(row)
		switch {
		case columns == 0 && len(ends) == above && rulePattern().MatchString(row):
			columns = len(ends)
		case columns > 0 && len(ends) > columns:
			extra := ends[columns-1] + len("|")
			if strings.Trim(row[extra:], "| \t") != "" {
				c.add(line.Start+extra, line.Start+len(row), otherMarkup)
			}
		}
		above = len(ends)
	}
}

// cellEnds returns where each cell of a row ends. A bar parts cells even in code, unless it is escaped.
func cellEnds(row string) (ends []int) {
	indent := len(row) - len(strings.TrimLeft(row, " \t"))
	for i := indent + 1; i < len(row); i++ {
		if row[i] == '|' && row[i-1] != '\\' {
			ends = append(ends, i)
		}
	}
	if len(ends) == 0 || ends[len(ends)-1] != len(row)-1 {
		ends = append(ends, len(row))
	}
	return ends
}
