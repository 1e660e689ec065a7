package wekapet.io;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.w3c.dom.Element;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;
import org.xml.sax.helpers.DefaultHandler;
import weka.classifiers.CostMatrix;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.converters.C45Loader;
import weka.core.converters.LibSVMLoader;
import weka.core.json.JSONInstances;
import weka.core.json.JSONNode;
import weka.core.xml.XMLInstances;
import wekapet.bridge.Gateway;
import wekapet.reflect.Reflection;

/**
 * Weka's loaders of XRFF, JSON, C4.5, LibSVM and .cost files, given UTF-8 in place of a file. They
 * are extended to refuse what they would misread in silence, and to say in which row they stopped.
 */
public final class Loaders {
  private Loaders() {}

  /** A fault in a file. The message starts with its place, if that is known. */
  static final class BadFile extends IOException {
    private static final long serialVersionUID = 1;

    BadFile(String message) {
      super(message);
    }

    BadFile(String place, Exception cause) {
      this(place + ": " + reason(cause));
    }
  }

  /** Returns what {@link #loaded} gives, as the other three do. */
  public static Object[] xrff(byte[] utf8) throws Exception {
    return loaded(new Xrff().load(utf8));
  }

  public static Object[] json(byte[] utf8) throws Exception {
    return loaded(Json.load(reader(utf8)));
  }

  public static Object[] c45(byte[] names, byte[] rows) throws Exception {
    return loaded(new C45(reader(names), reader(rows)).load());
  }

  /** {@code width} is the number of columns before the class. */
  public static Object[] libsvm(byte[] utf8, int width) throws Exception {
    return loaded(new LibSvm().load(reader(utf8), width));
  }

  /** The cells of a .cost file, row after row. One that is an expression is NaN. */
  public static double[] costs(byte[] utf8) throws BadFile {
    CostMatrix matrix;
    try {
      matrix = new CostMatrix(reader(utf8));
    } catch (Exception failure) {
      throw new BadFile(reason(failure).replaceFirst("^Line", "line"));
    }
    int size = matrix.size();
    double[] cells = new double[size * size];
    for (int at = 0; at < cells.length; at++) {
      Object cell = matrix.getCell(at / size, at % size);
      cells[at] = cell instanceof Double ? (Double) cell : Double.NaN;
    }
    return cells;
  }

  /** The table without a class, its name, its relational columns, and its class's place or -1. */
  private static Object[] loaded(Instances table) {
    int classIndex = table.classIndex();
    table.setClassIndex(-1);
    return new Object[] {table, table.relationName(), Arff.relationalColumns(table), classIndex};
  }

  private static LineNumberReader reader(byte[] utf8) {
    return new LineNumberReader(
        new InputStreamReader(new ByteArrayInputStream(utf8), StandardCharsets.UTF_8));
  }

  private static String reason(Exception cause) {
    if (cause instanceof NumberFormatException) {
      return "a number is expected (" + cause.getMessage() + ")";
    }
    boolean isUnexplained =
        cause instanceof NullPointerException
            || cause instanceof IndexOutOfBoundsException
            || cause instanceof ClassCastException;
    return isUnexplained ? "something is missing or out of place" : cause.getMessage();
  }

  /** Weka fills a short row with zeros. */
  private static void requireWholeRow(int values, Instances header) throws BadFile {
    if (values != header.numAttributes()) {
      throw new BadFile(
          "the row has " + values + " values for " + header.numAttributes() + " attributes");
    }
  }

  private static final class Xrff extends XMLInstances {
    private static final long serialVersionUID = 1;
    private static final String LOAD_EXTERNAL_DTD =
        "http://apache.org/xml/features/nonvalidating/load-external-dtd";

    Xrff() throws Exception {}

    Instances load(byte[] utf8) throws Exception {
      try {
        refuseDeclaredEntities(reader(utf8));
        setDocument(parser().parse(new InputSource(reader(utf8))));
      } catch (SAXParseException failure) {
        throw new BadFile("line " + failure.getLineNumber(), failure);
      }
      // Weka would print a warning, among the command's output, for a version that it does not know.
      m_Document.getDocumentElement().setAttribute(ATT_VERSION, weka.core.Version.VERSION);
      try {
        return dataFromXML(Arff.withDatesInUtc(headerFromXML()));
      } catch (BadFile placed) {
        throw placed;
      } catch (Exception failure) {
        throw new BadFile("the header", failure);
      }
    }

    /** Reads only as far as the first element, so no entity is ever expanded. */
    private static void refuseDeclaredEntities(Reader reader) throws Exception {
      SAXException refused = new SAXException();
      SAXException reachedContent = new SAXException();
      DefaultHandler2 handler =
          new DefaultHandler2() {
            @Override
            public void internalEntityDecl(String name, String value) throws SAXException {
              throw refused;
            }

            @Override
            public void externalEntityDecl(String name, String id, String url) throws SAXException {
              throw refused;
            }

            @Override
            public void startElement(String uri, String local, String name, Attributes attributes)
                throws SAXException {
              throw reachedContent;
            }
          };
      SAXParserFactory factory = SAXParserFactory.newInstance();
      factory.setFeature(LOAD_EXTERNAL_DTD, false);
      SAXParser parser = factory.newSAXParser();
      parser.setProperty("http://xml.org/sax/properties/declaration-handler", handler);
      try {
        parser.parse(new InputSource(reader), handler);
      } catch (SAXException stopped) {
        if (stopped == refused) {
          throw new BadFile("the file declares XML entities, which are not read");
        } else if (stopped != reachedContent) {
          throw stopped;
        }
      }
    }

    /** Unlike Weka's own parser, this one opens no file or address that the XML names. */
    private static DocumentBuilder parser() throws Exception {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
      factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
      factory.setFeature(LOAD_EXTERNAL_DTD, false);
      // Each &lt; counts towards these limits, which are 100,000 from JDK 24 on. With no declared
      // entities, the text cannot grow past the size of the file.
      for (String limit : new String[] {"totalEntitySizeLimit", "maxGeneralEntitySizeLimit"}) {
        factory.setAttribute("http://www.oracle.com/xml/jaxp/properties/" + limit, "0");
      }
      DocumentBuilder parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler());
      return parser;
    }

    @Override
    protected Instance createInstance(Instances header, Element element) throws Exception {
      Gateway.stopIfAbandoned();
      try {
        if (!element.getAttribute(ATT_TYPE).equals(VAL_SPARSE)) {
          requireWholeRow(getChildTags(element, TAG_VALUE).size(), header);
        }
        Instance row = super.createInstance(header, element);
        for (int at = 0; at < row.numValues(); at++) {
          Attribute column = header.attribute(row.index(at));
          // Weka keeps the position -1 for a label that it cannot find.
          if (column.isNominal() && row.valueSparse(at) < 0) {
            throw new BadFile("the value of '" + column.name() + "' is not a declared label");
          }
        }
        return row;
      } catch (Exception failure) {
        throw new BadFile("data row " + (header.numInstances() + 1), failure);
      }
    }
  }

  private static final class Json extends JSONInstances {
    static Instances load(Reader reader) throws Exception {
      JSONNode root;
      Instances table;
      try {
        root = JSONNode.read(reader);
        table = Arff.withDatesInUtc(toHeader(root));
        JSONNode attributes = root.getChild(HEADER).getChild(ATTRIBUTES);
        // Weka writes which attribute is the class, and forgets to read it.
        for (int at = 0; at < table.numAttributes(); at++) {
          JSONNode mark = ((JSONNode) attributes.getChildAt(at)).getChild(CLASS);
          if (mark != null && Boolean.TRUE.equals(mark.getValue())) {
            table.setClassIndex(at);
          }
        }
      } catch (Exception | Error failure) {
        if (failure instanceof VirtualMachineError && !(failure instanceof StackOverflowError)) {
          throw failure;
        }
        throw new BadFile("this is not whole JSON with a header as Weka writes it");
      }
      JSONNode rows = root.getChild(DATA);
      for (int at = 0; at < rows.getChildCount(); at++) {
        Gateway.stopIfAbandoned();
        try {
          table.add(row((JSONNode) rows.getChildAt(at), table));
        } catch (BadFile | RuntimeException failure) {
          throw new BadFile("data row " + (at + 1), failure);
        }
      }
      return table;
    }

    private static Instance row(JSONNode node, Instances header) throws BadFile {
      if (!Boolean.TRUE.equals(node.getChild(SPARSE).getValue())) {
        requireWholeRow(node.getChild(VALUES).getChildCount(), header);
      }
      Instance row = toInstance(node, header);
      if (row == null) {
        throw new BadFile("a value does not suit its attribute");
      }
      return row;
    }
  }

  private static final class C45 extends C45Loader {
    private static final long serialVersionUID = 1;
    private final transient LineNumberReader rows;

    C45(Reader names, LineNumberReader rows) {
      this.rows = rows;
      m_sourceFile = new File("");
      Reflection.set(this, "m_fileStem", "");
      Reflection.set(this, "m_namesReader", names);
      Reflection.set(this, "m_dataReader", rows);
    }

    /** Weka's method would open the two files itself, in the platform's encoding. */
    @Override
    public void setSource(File file) {}

    Instances load() throws BadFile {
      try {
        getStructure();
      } catch (IOException | RuntimeException failure) {
        throw new BadFile("its .names file", failure);
      }
      try {
        return getDataSet();
      } catch (IOException failure) {
        throw new BadFile(failure.getMessage().replaceFirst("(?s)(.*), (line \\d+)$", "$2: $1"));
      } catch (RuntimeException failure) {
        throw new BadFile("line " + rows.getLineNumber(), failure);
      }
    }
  }

  private static final class LibSvm extends LibSVMLoader {
    private static final long serialVersionUID = 1;

    /** Weka's own loop would keep every row dense until the last is read. */
    Instances load(BufferedReader reader, int width) throws IOException {
      ArrayList<Attribute> attributes = new ArrayList<>();
      for (int at = 1; at <= width; at++) {
        attributes.add(new Attribute("att_" + at));
      }
      attributes.add(new Attribute("class"));
      Instances table = new Instances("", attributes, 0);
      int number = 0;
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        Gateway.stopIfAbandoned();
        number++;
        try {
          if (!line.trim().isEmpty()) {
            table.add(row(libsvmToArray(line), width));
          }
        } catch (RuntimeException failure) {
          throw new BadFile("line " + number, failure);
        }
      }
      return table;
    }

    /** The class is the last of the cells, however few they are. */
    private static Instance row(double[] cells, int width) {
      double[] whole = Arrays.copyOf(cells, width + 1);
      whole[cells.length - 1] = 0;
      whole[width] = cells[cells.length - 1];
      return new SparseInstance(1, whole);
    }
  }
}
