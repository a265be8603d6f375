package parquetfile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	format "github.com/xitongsys/parquet-go/parquet"
)

// Field is a node of a file's schema.
type Field struct {
	Name string

	element  *format.SchemaElement
	children []*Field
	// leaves are the primitive fields at or under this one.
	leaves []*Field
	// chunk is a leaf's position in each row group.
	chunk                        int
	maxDefinition, maxRepetition int
}

var errSchema = errors.New("its schema is malformed")

func parseSchema(elements []*format.SchemaElement) (fields, leaves []*Field, err error) {
	if len(elements) == 0 {
		return nil, nil, errSchema
	}
	root := &Field{element: elements[0]}
	rest, chunks := elements[1:], 0
	var parseChildren func(parent *Field, depth int) error
	parseChildren = func(parent *Field, depth int) error {
		for range parent.element.GetNumChildren() {
			if len(rest) == 0 {
				return errSchema
			}
			if err := checkNumber("a column", "levels of nesting", int64(depth), maxDepth); err != nil {
				return err
			}
			f := &Field{Name: rest[0].Name, element: rest[0], maxDefinition: parent.maxDefinition, maxRepetition: parent.maxRepetition}
			rest = rest[1:]
			if f.repeated() {
				f.maxRepetition++
			}
			if f.repeated() || f.optional() {
				f.maxDefinition++
			}
			if f.element.GetNumChildren() == 0 && f.element.IsSetType() {
				f.chunk, f.leaves = chunks, []*Field{f}
				chunks++
			} else if err := parseChildren(f, depth+1); err != nil {
				return err
			}
			parent.children, parent.leaves = append(parent.children, f), append(parent.leaves, f.leaves...)
		}
		return nil
	}
	if err = parseChildren(root, 0); err == nil && len(rest) > 0 {
		err = errSchema
	}
	return root.children, root.leaves, err
}

// Field returns the top-level column of a name, or nil. Letter case only breaks ties.
func (f *Footer) Field(name string) (found *Field) {
	for _, field := range f.Fields {
		if field.Name == name {
			return field
		}
		if found == nil && strings.EqualFold(field.Name, name) {
			found = field
		}
	}
	return found
}

func (f *Field) optional() bool {
	return f.element.GetRepetitionType() == format.FieldRepetitionType_OPTIONAL
}

func (f *Field) repeated() bool {
	return f.element.GetRepetitionType() == format.FieldRepetitionType_REPEATED
}

func (f *Field) primitive() bool { return len(f.leaves) == 1 && f.leaves[0] == f }

func (f *Field) annotated(as format.ConvertedType) bool {
	return f.element.IsSetConvertedType() && f.element.GetConvertedType() == as
}

// HiveType returns the field's type as Hive spells it.
func (f *Field) HiveType() string {
	if f.repeated() {
		return "array<" + f.elementType() + ">"
	}
	return f.elementType()
}

// elementType is the type of one occurrence of the field.
func (f *Field) elementType() string {
	if f.primitive() {
		return storedAs(f.element).name
	}
	if len(f.children) == 1 && f.children[0].repeated() {
		inner, logical := f.children[0], f.element.GetLogicalType()
		isList := f.annotated(format.ConvertedType_LIST) || logical != nil && logical.IsSetLIST()
		isMap := f.annotated(format.ConvertedType_MAP) || f.annotated(format.ConvertedType_MAP_KEY_VALUE) || logical != nil && logical.IsSetMAP()
		switch {
		case isMap && len(inner.children) == 2:
			return fmt.Sprintf("map<%s,%s>", inner.children[0].HiveType(), inner.children[1].HiveType())
		case (isList || isMap) && len(inner.children) == 1 && inner.Name != "array" && inner.Name != f.Name+"_tuple":
			return "array<" + inner.children[0].HiveType() + ">"
		case isList:
			// In the older two-level layout the repeated field is the element.
			return inner.HiveType()
		}
	}
	members := make([]string, len(f.children))
	for i, child := range f.children {
		members[i] = quoteName(child.Name) + ":" + child.HiveType()
	}
	return "struct<" + strings.Join(members, ",") + ">"
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func quoteName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
