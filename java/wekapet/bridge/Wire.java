package wekapet.bridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The message format shared with wekapet/jvm/wire.py: a tag, a length or value, then the bytes. */
final class Wire {
  private static final int HEAD_BYTES = 5;

  private ByteBuffer buffer;

  private Wire(ByteBuffer buffer) {
    this.buffer = buffer.order(ByteOrder.LITTLE_ENDIAN);
  }

  static Object[] decode(byte[] message) {
    return (Object[]) new Wire(ByteBuffer.wrap(message)).read();
  }

  static byte[] encode(Object... items) {
    Wire wire = new Wire(ByteBuffer.allocate(256));
    wire.write(items);
    return java.util.Arrays.copyOf(wire.buffer.array(), wire.buffer.position());
  }

  private Object read() {
    byte tag = buffer.get();
    int number = buffer.getInt();
    switch (tag) {
      case 'i':
        return number;
      case 'z':
        return number != 0;
      case 'h':
        return Handles.get(number);
      case 's':
        return new String(readBytes(number), StandardCharsets.UTF_8);
      case 'b':
        return readBytes(number);
      case 'I':
        int[] integers = new int[number];
        buffer.asIntBuffer().get(integers);
        skip(4 * number);
        return integers;
      case 'D':
        double[] doubles = new double[number];
        buffer.asDoubleBuffer().get(doubles);
        skip(8 * number);
        return doubles;
      case 'L':
        Object[] items = new Object[number];
        for (int i = 0; i < number; i++) {
          items[i] = read();
        }
        return items;
      default:
        throw new IllegalStateException("unknown tag " + tag);
    }
  }

  private byte[] readBytes(int length) {
    byte[] bytes = new byte[length];
    buffer.get(bytes);
    return bytes;
  }

  private void write(Object item) {
    if (item == null) {
      head('z', 0, 0);
    } else if (item instanceof Integer) {
      head('i', (Integer) item, 0);
    } else if (item instanceof Boolean) {
      head('z', (Boolean) item ? 1 : 0, 0);
    } else if (item instanceof String) {
      writeBytes('s', ((String) item).getBytes(StandardCharsets.UTF_8));
    } else if (item instanceof byte[]) {
      writeBytes('b', (byte[]) item);
    } else if (item instanceof int[]) {
      int[] integers = (int[]) item;
      head('I', integers.length, 4L * integers.length);
      buffer.asIntBuffer().put(integers);
      skip(4 * integers.length);
    } else if (item instanceof double[]) {
      double[] doubles = (double[]) item;
      head('D', doubles.length, 8L * doubles.length);
      buffer.asDoubleBuffer().put(doubles);
      skip(8 * doubles.length);
    } else if (item instanceof Object[]) {
      head('L', ((Object[]) item).length, 0);
      for (Object element : (Object[]) item) {
        write(element);
      }
    } else {
      head('h', Handles.hold(item), 0);
    }
  }

  private void writeBytes(char tag, byte[] bytes) {
    head(tag, bytes.length, bytes.length);
    buffer.put(bytes);
  }

  private void head(char tag, int number, long bodyBytes) {
    if (buffer.remaining() < HEAD_BYTES + bodyBytes) {
      int capacity = Math.toIntExact(2L * buffer.position() + HEAD_BYTES + bodyBytes + 256);
      ByteBuffer larger = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
      buffer = larger.put(buffer.array(), 0, buffer.position());
    }
    buffer.put((byte) tag).putInt(number);
  }

  private void skip(int bytes) {
    buffer.position(buffer.position() + bytes);
  }
}
