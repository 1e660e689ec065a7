package wekapet.io;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;
import java.util.TimeZone;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader.ArffReader;
import wekapet.bridge.Gateway;
import wekapet.tables.Headers;
import wekapet.tables.Tables;

/** Weka's ARFF parser, keeping track of where it is so that an error can name the place. */
public final class Arff extends ArffReader {
  private int column;
  private int firstLineTooLong;

  private Arff(Reader reader) throws IOException {
    super(reader, 0);
  }

  /**
   * Returns [true, table, relation, relational columns, first line with a value too many] or
   * [false, message, line, token, column], where the column is -1 if unknown. Stops once the rows
   * store more cells than the limit.
   */
  public static Object[] parse(byte[] utf8, double[] maxCells) {
    LineNumberReader reader =
        new LineNumberReader(
            new InputStreamReader(new ByteArrayInputStream(utf8), StandardCharsets.UTF_8)) {
          private int readsPastTheEnd;

          /** Weka waits for ever for the end of a header line that the file ends in. */
          @Override
          public int read() throws IOException {
            int character = super.read();
            if (character < 0 && ++readsPastTheEnd > 100) {
              throw new IOException("premature end of file");
            }
            return character;
          }
        };
    Arff parser = null;
    try {
      parser = new Arff(reader);
      Instances table = parser.readRows(maxCells[0]);
      int[] relational = relationalColumns(table);
      return new Object[] {true, table, table.relationName(), relational, parser.firstLineTooLong};
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException
        | NullPointerException failure) {
      String message = String.valueOf(failure.getMessage());
      if (parser == null) {
        return new Object[] {false, message, reader.getLineNumber(), "", -1};
      }
      String token = parser.m_Tokenizer.sval == null ? "" : parser.m_Tokenizer.sval;
      return new Object[] {false, message, parser.getLineNo(), token, parser.currentColumn()};
    }
  }

  private Instances readRows(double maxCells) throws IOException {
    withDatesInUtc(m_Data);
    long stored = 0;
    while (stored <= maxCells) {
      Gateway.stopIfAbandoned();
      column = 0;
      Instance row = readInstance(m_Data);
      if (row == null) {
        break;
      }
      m_Data.add(row);
      stored += row.numValues();
    }
    return m_Data;
  }

  static int[] relationalColumns(Instances table) {
    return IntStream.range(0, table.numAttributes())
        .filter(at -> table.attribute(at).isRelationValued())
        .toArray();
  }

  /** A file must give the same values in every time zone. */
  static Instances withDatesInUtc(Instances header) {
    for (int i = 0; i < header.numAttributes(); i++) {
      if (header.attribute(i).isDate()) {
        Headers.dateFormat(header.attribute(i)).setTimeZone(TimeZone.getTimeZone("UTC"));
      }
    }
    return header;
  }

  private Object currentColumn() {
    if (column < 0 || column >= m_Data.numAttributes()) {
      return -1;
    }
    return ((Object[]) Tables.describe(m_Data)[0])[column];
  }

  @Override
  protected void getNextToken() throws IOException {
    column++;
    super.getNextToken();
  }

  @Override
  protected void getIndex() throws IOException {
    super.getIndex();
    // In a sparse row the next value belongs to the column that this index names.
    try {
      column = m_Tokenizer.sval == null ? -2 : Integer.parseInt(m_Tokenizer.sval) - 1;
    } catch (NumberFormatException notAnIndex) {
      column = -2;
    }
  }

  @Override
  protected double getInstanceWeight() throws IOException {
    double weight = super.getInstanceWeight();
    int token = m_Tokenizer.ttype;
    boolean atEnd = token == StreamTokenizer.TT_EOL || token == StreamTokenizer.TT_EOF;
    if (Double.isNaN(weight) && !atEnd && firstLineTooLong == 0) {
      firstLineTooLong = getLineNo();
    }
    return weight;
  }
}
