//! The shapes of the generated enumerations.

macro_rules! constants {
    ($number:ty, $(#[$doc:meta])* $name:ident { $($(#[$member_doc:meta])* $member:ident = $value:path,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub $number);

        #[allow(missing_docs)]
        impl $name {
            $($(#[$member_doc])* pub const $member: Self = Self($value);)*
        }

        impl From<$name> for i64 {
            fn from(constant: $name) -> Self {
                constant.0.into()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match [$((Self::$member, stringify!($member))),*].iter().find(|(known, _)| known == self) {
                    Some((_, member)) => f.write_str(member),
                    None => write!(f, "{}({})", stringify!($name), self.0),
                }
            }
        }
    };
}

/// A number with named values, not an `enum`, since a newer file or library may bring values that have no name here.
macro_rules! enumeration {
    ($($definition:tt)*) => {
        $crate::macros::constants!(i32, $($definition)*);
    };
}

macro_rules! flags {
    ($(#[$doc:meta])* $name:ident $members:tt) => {
        $crate::macros::constants!(u32, $(#[$doc])* $name $members);

        impl $name {
            /// No flag.
            pub const NONE: Self = Self(0);

            /// Whether all of the given flags are set.
            pub const fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }
    };
}

pub(crate) use {constants, enumeration, flags};
