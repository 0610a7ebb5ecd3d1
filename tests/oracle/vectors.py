"""Three-vectors as tuples, over any number type."""


def add(p, q):
    return (p[0] + q[0], p[1] + q[1], p[2] + q[2])


def sub(p, q):
    return (p[0] - q[0], p[1] - q[1], p[2] - q[2])


def neg(p):
    return (-p[0], -p[1], -p[2])


def mul(s, p):
    return (s * p[0], s * p[1], s * p[2])


def mix(s, p, t, q):
    """s p + t q."""
    return (s * p[0] + t * q[0], s * p[1] + t * q[1], s * p[2] + t * q[2])


def dot(p, q):
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2]


def cross(p, q):
    return (p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0])


def reject(p, axis):
    """The part of p perpendicular to the unit vector `axis`."""
    return sub(p, mul(dot(p, axis), axis))


def apply(matrix, p):
    return (dot(matrix[0], p), dot(matrix[1], p), dot(matrix[2], p))


def transpose(matrix):
    return tuple(zip(*matrix, strict=False))


def quat_product(p, q):
    vector = add(mix(p[0], q[1:], q[0], p[1:]), cross(p[1:], q[1:]))
    return (p[0] * q[0] - dot(p[1:], q[1:]), *vector)


def quat_matrix(q):
    """The matrix of v -> q v q* / |q|^2, with q in w, x, y, z order."""
    w, x, y, z = q
    s = 2 / (w * w + x * x + y * y + z * z)
    return (
        (1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)),
        (s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)),
        (s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)),
    )
